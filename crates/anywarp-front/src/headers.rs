//! The device headers that a compiler is given, as far as the front end must know them.

/// Each header's path and text. The path's first folder is one that the compiler searches.
#[derive(Clone, Copy, Debug)]
pub struct Headers(pub &'static [(&'static str, &'static str)]);

impl Headers {
    /// The folder and the text of the header that `#include <name>` finds.
    pub fn find(self, name: &str) -> Option<(&'static str, &'static str)> {
        self.0.iter().find_map(|(path, text)| {
            path.split_once('/').filter(|(_, below)| *below == name).map(|(root, _)| (root, *text))
        })
    }

    /// The text of a header, and of those that it includes other than our internal ones.
    pub(crate) fn with_includes(self, header: &str) -> Vec<&'static str> {
        let (mut texts, mut seen, mut work) = (Vec::new(), Vec::new(), vec![header]);
        while let Some(header) = work.pop() {
            let found = self.find(header).filter(|_| !seen.contains(&header));
            let Some((_, text)) = found else { continue };
            seen.push(header);
            texts.push(text);
            let named =
                text.lines().filter_map(|line| line.strip_prefix("#include <")?.split('>').next());
            work.extend(named.filter(|name| !name.starts_with("anywarp/")));
        }
        texts
    }
}
