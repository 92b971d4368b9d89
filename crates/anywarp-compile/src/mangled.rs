//! Reads the part of the Itanium C++ mangling that kernels' names use. Anything else gives `None`,
//! and the kernel is then known by its symbol and its parameters' sizes.
//!
//! A whole demangler would add a fifth to the build time of every program that uses anywarp.

/// The most that types may nest, and the longest that one may be spelled.
const LIMITS: (usize, usize) = (64, 4096);

const BUILT_IN: &[(u8, &str)] = &[
    (b'v', "void"),
    (b'b', "bool"),
    (b'c', "char"),
    (b'a', "signed char"),
    (b'h', "unsigned char"),
    (b's', "short"),
    (b't', "unsigned short"),
    (b'i', "int"),
    (b'j', "unsigned int"),
    (b'l', "long"),
    (b'm', "unsigned long"),
    (b'x', "long long"),
    (b'y', "unsigned long long"),
    (b'n', "__int128"),
    (b'o', "unsigned __int128"),
    (b'f', "float"),
    (b'd', "double"),
    (b'w', "wchar_t"),
];

/// The qualified name, and a function's parameter types, spelled as in `float const*`.
pub(crate) fn read(symbol: &str) -> Option<(String, Vec<String>)> {
    let mut reader = Reader {
        rest: symbol.strip_prefix("_Z")?,
        seen: Vec::new(),
        arguments: Vec::new(),
        depth: 0,
    };
    let (name, arguments) = reader.name()?;
    if let Some(arguments) = arguments {
        // A template's result comes first.
        reader.arguments = arguments;
        reader.ty()?;
    }
    let mut types = Vec::new();
    while !reader.rest.is_empty() && reader.rest != "v" {
        types.push(reader.ty()?);
    }
    Some((name, types))
}

struct Reader<'a> {
    rest: &'a str,
    /// What `S_`, `S0_` and so on stand for.
    seen: Vec<String>,
    /// What `T_`, `T0_` and so on stand for.
    arguments: Vec<String>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The text up to `end`, which is skipped.
    fn until(&mut self, end: char) -> Option<&'a str> {
        let (text, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(text)
    }

    fn index(&mut self, radix: u32) -> Option<usize> {
        match self.until('_')? {
            "" => Some(0),
            digits => usize::from_str_radix(digits, radix).ok()?.checked_add(1),
        }
    }

    fn remember(&mut self, text: String) -> Option<String> {
        self.seen.push(text.clone());
        (text.len() <= LIMITS.1).then_some(text)
    }

    /// A name, and its last part's template arguments. The whole is not remembered.
    fn name(&mut self) -> Option<(String, Option<Vec<String>>)> {
        let is_nested = self.take("N");
        let (mut name, mut arguments) = (String::new(), None);
        loop {
            let mut is_new = true;
            if self.take("St") {
                name += "std";
                continue;
            } else if self.take("I") {
                let mut list = Vec::new();
                while !self.take("E") {
                    list.push(self.argument()?);
                }
                name = format!("{name}<{}>", list.join(", "));
                arguments = Some(list);
            } else if name.is_empty() && self.rest.starts_with(['S', 'T']) {
                (name, is_new) = (self.reference()?, false);
            } else {
                self.take("L");
                let digits = self.rest.find(|c: char| !c.is_ascii_digit())?;
                let (part, rest) =
                    self.rest[digits..].split_at_checked(self.rest[..digits].parse().ok()?)?;
                (self.rest, arguments) = (rest, None);
                // Users don't type the namespaces that the compiler makes up.
                if !part.starts_with("_GLOBAL__N") && !part.starts_with("_INTERNAL_") {
                    name = if name.is_empty() { part.into() } else { format!("{name}::{part}") };
                }
            }
            if if is_nested {
                self.take("E")
            } else {
                arguments.is_some() || !self.rest.starts_with('I')
            } {
                return Some((name, arguments));
            }
            if is_new {
                name = self.remember(name)?;
            }
        }
    }

    /// An earlier type, or a template's argument.
    fn reference(&mut self) -> Option<String> {
        if self.take("S") {
            let at = self.index(36)?;
            return self.seen.get(at).cloned();
        }
        let at = self.take("T").then(|| self.index(10))??;
        self.remember(self.arguments.get(at)?.clone())
    }

    fn argument(&mut self) -> Option<String> {
        if !self.take("L") {
            return self.ty();
        }
        let (ty, value) = (self.ty()?, self.until('E')?.replace('n', "-"));
        Some(if ty == "bool" { (value != "0").to_string() } else { value })
    }

    fn ty(&mut self) -> Option<String> {
        self.depth += 1;
        let ty = if self.depth > LIMITS.0 { None } else { self.nested_type() };
        self.depth -= 1;
        ty
    }

    fn nested_type(&mut self) -> Option<String> {
        let first = *self.rest.as_bytes().first()?;
        if let Some((_, name)) = BUILT_IN.iter().find(|(code, _)| *code == first) {
            self.rest = &self.rest[1..];
            return Some((*name).into());
        }
        let ty = match first {
            b'P' | b'R' => {
                self.rest = &self.rest[1..];
                self.ty()? + if first == b'P' { "*" } else { "&" }
            }
            b'r' | b'V' | b'K' => {
                let [_, _, is_const] = ["r", "V", "K"].map(|code| self.take(code));
                self.ty()? + if is_const { " const" } else { "" }
            }
            // An array counts as its elements.
            b'A' => self.until('_').and_then(|_| self.ty())?,
            b'S' | b'T'
                if !self.rest.starts_with("St")
                    && !self.rest.split_once('_')?.1.starts_with('I') =>
            {
                return self.reference();
            }
            _ => self.name()?.0,
        };
        self.remember(ty)
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    /// The symbols are g++'s and NVRTC's, and the expected types c++filt's.
    #[test]
    fn kernels_symbols_give_their_names_and_types() {
        for (symbol, name, types) in [
            ("_Z1wv", "w", ""),
            ("_ZL4filePKcS0_", "file", "char const*;char const*"),
            ("_Z5saxpyIfEviT_PKS0_PS0_", "saxpy<float>", "int;float;float const*;float*"),
            (
                "_ZN1a1b1tINS0_3LocELin2ELb1EEEvPT_S3_",
                "a::b::t<a::b::Loc, -2, true>",
                "a::b::Loc*;a::b::Loc",
            ),
            ("_ZN1n36_GLOBAL__N__00000000_4_a_cu_c4f644ff1zEv", "n::z", ""),
            (
                "_Z1kPSt7complexIfES_IdEPKS0_",
                "k",
                "std::complex<float>*;std::complex<double>;std::complex<float> const*",
            ),
            (
                "_Z1kPK6float47__half2PPfPA4_KfS3_",
                "k",
                "float4 const*;__half2;float**;float const*;float*",
            ),
        ] {
            let (found, list) = read(symbol).unwrap();
            assert_eq!((&*found, &*list.join(";")), (name, types));
        }
    }

    #[test]
    fn what_is_not_understood_gives_nothing() {
        let deep = format!("_Z1k{}f", "P".repeat(100_000));
        for symbol in
            ["plain", "_Z", "_Z9k", "_Z1kS5_", "_Z1kPFvvE", "_Z1kIXadL_Z1fvEEEvv", "_Z1é", &deep]
        {
            assert_eq!(read(symbol), None, "{symbol:.40}");
        }
    }
}
