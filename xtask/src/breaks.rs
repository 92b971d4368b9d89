//! Compares the breaks that cargo-semver-checks reports with those that the changelog lists.

/// The headings, in the changelog, of the changes since the last release and of their breaks.
pub const SECTION: &str = "## Unreleased";
pub const SUBSECTION: &str = "### Rust API";

/// The words with which the checker says what kind of item follows.
const KINDS: &str = "associated attribute constant enum feature field function helper macro method \
                     mod proc static struct supertrait trait type union variant";

/// The checker's line for each break. It lists its warnings in the same way, and they are left out.
pub fn reported(report: &str) -> Vec<&str> {
    let failures = report.split("\n--- ").filter(|part| part.starts_with("failure "));
    let lists = failures.filter_map(|failure| Some(failure.split_once("\nFailed in:\n")?.1));
    let lines = lists.flat_map(|list| list.lines().take_while(|line| !line.is_empty()));
    lines.map(str::trim).collect()
}

/// The item that a reported break is in, such as `Stream::launch`.
///
/// The checker has only prose for it: "function anywarp::f, previously in …", or "field x of struct
/// Grid …". A wording that this misreads gives a name that no entry has, so the check fails.
pub fn item(line: &str) -> String {
    let is_kind = |word: &&str| KINDS.split(' ').any(|kind| word.eq_ignore_ascii_case(kind));
    let words: Vec<_> = line.split([' ', ',']).skip_while(is_kind).collect();
    let path = match words[..] {
        [member, "of" | "in", kind, owner, ..] if is_kind(&kind) => format!("{owner}::{member}"),
        _ => words.first().copied().unwrap_or(line).to_owned(),
    };
    // The suffix that `tell_namesakes_apart` gave is no part of a method's name.
    let instance = path.rsplit_once("_of_").filter(|(_, of)| of.starts_with(char::is_uppercase));
    without_modules(instance.map_or(&path, |(method, _)| method))
}

/// A path from its first type on, or with no type its last name. The checker gives the modules
/// before those only for some kinds of break.
fn without_modules(path: &str) -> String {
    let names: Vec<_> = path.split([':', '.', '<', '>']).filter(|name| !name.is_empty()).collect();
    let first_type = names.iter().position(|name| name.starts_with(char::is_uppercase));
    names[first_type.unwrap_or(names.len().saturating_sub(1))..].join("::")
}

/// The items whose breaks the changelog lists: those in backticks at the start of an entry, before
/// its colon. The upgrade step that follows may name others, which that doesn't excuse.
pub fn listed(changelog: &str) -> Vec<String> {
    let lines = changelog.lines().skip_while(|line| *line != SECTION).skip(1);
    let lines = lines.take_while(|line| !line.starts_with("## "));
    let lines = lines.skip_while(|line| *line != SUBSECTION).skip(1);
    let text = String::from_iter(
        lines.take_while(|line| !line.starts_with('#')).flat_map(|line| ["\n", line]),
    );
    let heads = text.split("\n- ").skip(1).filter_map(|entry| Some(entry.split_once("`:")?.0));
    heads.flat_map(|head| head.split('`').skip(1).step_by(2)).map(without_modules).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_are_read_and_warnings_are_not() {
        let report = "
--- failure inherent_method_missing: pub method removed or renamed ---

Description:
A method is gone.
        ref: a link

Failed in:
  Source::fast_math, previously in file a.rs:58
  Grid::cover, previously in file b.rs:9

--- warning function_must_use_added: function #[must_use] added ---

Failed in:
  function anywarp::f in c.rs:1
";
        let items = Vec::from_iter(reported(report).into_iter().map(item));
        assert_eq!(items, ["Source::fast_math", "Grid::cover"]);
    }

    #[test]
    fn each_wording_gives_its_item() {
        for (line, expected) in [
            ("function anywarp::tune::serve, previously in file a.rs:1", "serve"),
            ("anywarp::Context::new now takes 2 parameters instead of 1", "Context::new"),
            ("field time of struct Tuned, previously in file a.rs:1", "Tuned::time"),
            ("field block of variant Format::Bsr in a.rs:1", "Format::Bsr::block"),
            ("field Entries.more in a.rs:1", "Entries::more"),
            ("variant Triangle:Both in a.rs:1", "Triangle::Both"),
            ("method get in trait anywarp::DType in a.rs:1", "DType::get"),
            ("trait method <anywarp::DType>::get in file a.rs:1", "DType::get"),
            ("type Stream is no longer Send, in a.rs:1", "Stream"),
            ("Struct Tuner (0 -> 1 lifetime params) in a.rs:1", "Tuner"),
            ("TensorBase::slice_of_DeviceView, previously in file a.rs:1", "TensorBase::slice"),
            ("Pool::size_of_blocks in file a.rs:1", "Pool::size_of_blocks"),
        ] {
            assert_eq!(item(line), expected, "{line}");
        }
    }

    #[test]
    fn only_the_heads_of_unreleased_entries_list_a_break() {
        let changelog = "# Changelog
## Unreleased
### Results
- `Linalg::gemm`: is more accurate.
### Rust API
- `anywarp::Source::fast_math` and
  `Grid::cover`: use `Source::math`: it is finer.
- `tune::serve`: call `Tuner::serve`.
### The command
- `run`: refuses more.
## 0.1.0
### Rust API
- `Stream::old`: is gone.
";
        assert_eq!(listed(changelog), ["Source::fast_math", "Grid::cover", "serve"]);
        assert!(listed("## Unreleased\n## 0.1.0\n### Rust API\n- `Stream`: is gone.").is_empty());
    }
}
