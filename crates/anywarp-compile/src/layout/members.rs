//! Reads the names of a struct's data members from its definition. Their types and places are asked
//! of the compiler, and a struct that isn't plainly made gives no names.

use anywarp_front::token::Token;

/// Words whose parentheses are not a function's parameters.
const SPECIFIERS: &[&str] =
    &["alignas", "__align__", "__attribute__", "__builtin_align__", "decltype"];
/// Words that start a declaration of something other than data.
const NOT_DATA: &[&str] =
    &["using", "typedef", "static", "friend", "template", "static_assert", "operator"];

/// A token outside all brackets, or a whole group as its opening bracket and its contents.
type Node<'a> = (&'a str, &'a [Token]);

fn nodes(mut tokens: &[Token]) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    while let Some(first) = tokens.first() {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += i32::from(token.is_any(&["(", "[", "{"]))
                - i32::from(token.is_any(&[")", "]", "}"]));
            depth <= 0
        };
        let last = tokens.iter().position(closes).unwrap_or(0);
        if first.is("(")
            && nodes.pop_if(|(word, _): &mut Node<'_>| SPECIFIERS.contains(word)).is_some()
        {
            nodes.push(("specifier", &[][..]));
        } else {
            nodes.push((&first.text, tokens.get(1..last).unwrap_or_default()));
        }
        tokens = &tokens[last + 1..];
    }
    nodes
}

/// The members of the struct that C++ calls `name`, unless it has several definitions that differ.
pub(super) fn of(tokens: &[Token], name: &str) -> Option<Vec<String>> {
    let mut depth = 0;
    let is_outside = |&c: &char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    };
    let mut found = Vec::new();
    search(tokens, "", &name.chars().filter(is_outside).collect::<String>(), &mut found);
    found.dedup();
    found.pop().filter(|_| found.is_empty())?
}

fn search(tokens: &[Token], scope: &str, name: &str, found: &mut Vec<Option<Vec<String>>>) {
    let nodes = nodes(tokens);
    for (at, (_, body)) in nodes.iter().enumerate().filter(|(_, (text, _))| *text == "{") {
        let start = nodes[..at]
            .iter()
            .rposition(|(text, _)| matches!(*text, ";" | "{" | "}"))
            .map_or(0, |at| at + 1);
        let head: Vec<_> = nodes[start..at]
            .iter()
            .map(|(text, _)| *text)
            .filter(|text| !matches!(*text, "specifier" | "final"))
            .collect();
        let bases = head.iter().position(|text| *text == ":").unwrap_or(head.len());
        let Some(key) = head[..bases].iter().rposition(|text| {
            matches!(*text, "struct" | "class" | "union" | "namespace" | "extern")
        }) else {
            continue;
        };
        if head.contains(&"(") {
            continue;
        }
        let after = nodes[at + 1..].iter().map(|(text, _)| *text).find(|text| *text != "specifier");
        let own: String = match &head[key..bases] {
            ["extern", ..] => String::new(),
            [_] if head.contains(&"typedef") => after.unwrap_or_default().into(),
            words => words[1..].iter().copied().take_while(|word| *word != "<").collect(),
        };
        let path = format!("{scope}{own}");
        if path == name && head[key] != "namespace" {
            let is_plain = bases == head.len() && head[key] != "union";
            found.push(is_plain.then(|| read(body, head[key] == "struct")).flatten());
        }
        let inner = if own.is_empty() { path } else { path + "::" };
        if name.starts_with(&inner) {
            search(body, &inner, name, found);
        }
    }
}

fn read(body: &[Token], mut is_public: bool) -> Option<Vec<String>> {
    let (mut names, mut statement) = (Vec::new(), Vec::new());
    for (text, inside) in nodes(body) {
        let before_value = || statement.iter().take_while(|(text, _): &&Node<'_>| *text != "=");
        let call = before_value().find(|(text, _)| *text == "(");
        let is_other = call.is_some() || statement.iter().any(|(text, _)| NOT_DATA.contains(text));
        let points_to_function =
            call.is_some_and(|(_, inside)| inside.first().is_some_and(|first| first.is("*")));
        match (text, &statement[..]) {
            ("virtual" | "union", _) => return None,
            (":", [(access @ ("public" | "private" | "protected"), _)]) => {
                is_public = *access == "public"
            }
            (";", _) if points_to_function => return None,
            (";" | "{", _) if is_other => {}
            (";", []) => {}
            (";", _) => {
                let own = declarators(&statement)?;
                names.extend((is_public || own.is_empty()).then_some(own)?);
            }
            _ => {
                statement.push((text, inside));
                continue;
            }
        }
        statement.clear();
    }
    Some(names)
}

fn declarators(statement: &[Node<'_>]) -> Option<Vec<String>> {
    let texts: Vec<_> =
        statement.iter().map(|(text, _)| *text).filter(|text| *text != "specifier").collect();
    match texts[..] {
        ["enum", .., "{"] | ["struct" | "class", _, "{"] | ["struct" | "class", _] => {
            return Some(Vec::new());
        }
        ["struct" | "class", "{", ..] => return None,
        _ => {}
    }
    let (mut names, mut angles, mut in_value) = (Vec::new(), 0, false);
    for (at, &text) in texts.iter().enumerate() {
        match text {
            "<" if !in_value => angles += 1,
            ">" if !in_value => angles -= 1,
            ">>" if !in_value => angles -= 2,
            _ if angles > 0 => {}
            // A bit field, or a reference.
            ":" | "&" if !in_value => return None,
            "=" => in_value = true,
            "," => in_value = false,
            _ if in_value || !text.starts_with(|c: char| c.is_alphabetic() || c == '_') => {}
            _ if at > 0 && matches!(texts[at - 1], "struct" | "class" | "enum")
                || text == "enum" => {}
            _ if texts.get(at + 1).is_none_or(|next| matches!(*next, "," | "[" | "=" | "{")) => {
                names.push(text.to_owned())
            }
            _ => {}
        }
    }
    Some(names)
}
