//! What a compiler says that it read, from the output of `-E -dI`.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Preprocessed {
    pub(crate) files: Vec<PathBuf>,
    /// The names in angle brackets that the source's last `#include` led to, by way of quoted ones.
    pub(crate) library_includes: Vec<String>,
}

impl Preprocessed {
    pub(crate) fn parse(text: &str, source: &Path) -> Self {
        let mut found = Self::default();
        // For each open file, whether quotes alone led to it.
        let (mut open, mut next_is_quoted) = (Vec::new(), false);
        let mut is_in_source = false;
        for line in text.lines().filter(|line| line.starts_with('#')) {
            let is_own = is_in_source || open.last() == Some(&true);
            if let Some(included) = line.strip_prefix("#include ") {
                if is_in_source {
                    found.library_includes.clear();
                }
                let name = included.strip_prefix('<').and_then(|rest| rest.split_once('>'));
                found.library_includes.extend(name.filter(|_| is_own).map(|(name, _)| name.into()));
                next_is_quoted = is_own && name.is_none();
            } else if let Some((file, flags)) = line_marker(line) {
                is_in_source = file == source;
                if flags.starts_with(" 1") {
                    open.push(next_is_quoted);
                    found.files.extend(Some(file).filter(|file| file != source && file.is_file()));
                } else if flags.starts_with(" 2") {
                    open.pop();
                }
            }
        }
        found
    }
}

/// The file and the flags of `# 12 "file" 1 3`, where 1 enters a file and 2 returns to one.
fn line_marker(line: &str) -> Option<(PathBuf, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    number.parse::<u32>().ok()?;
    let (name, flags) = rest.rsplit_once('"')?;
    let (mut bytes, mut name) = (Vec::new(), name.as_bytes());
    while !name.is_empty() {
        let byte;
        (byte, name) = match *name {
            [b'\\', a @ b'0'..=b'3', b, c, ref rest @ ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, rest)
            }
            [b'\\', byte, ref rest @ ..] | [byte, ref rest @ ..] => (byte, rest),
            [] => break,
        };
        bytes.push(byte);
    }
    Some((String::from_utf8_lossy(&bytes).into_owned().into(), flags))
}

#[test]
fn a_marker_may_escape_its_name() {
    let marker = line_marker(r#"# 1 "/a b/\303\251\"\\.h" 1 3"#);
    assert_eq!(marker, Some((r#"/a b/é"\.h"#.into(), " 1 3")));
}
