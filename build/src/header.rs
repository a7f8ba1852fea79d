//! A user's C++ header, and what it includes.

use std::path::{Path, PathBuf};

use crate::cargo;
use crate::error::{Context, Result};

pub(crate) struct Header {
    pub(crate) path: PathBuf,
    /// Its own text, and that of the files beside it which it includes.
    pub(crate) text: String,
    /// The names that any of those include in angle brackets.
    pub(crate) system_includes: Vec<String>,
}

impl Header {
    /// Also has Cargo watch each file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut header =
            Self { path: path.to_owned(), text: String::new(), system_includes: Vec::new() };
        let mut files =
            vec![path.canonicalize().context(format_args!("cannot read {}", path.display()))?];
        let mut done = 0;
        while let Some(file) = files.get(done).cloned() {
            let text = cargo::read(&file)?;
            for included in text
                .lines()
                .filter_map(|line| line.trim().strip_prefix('#')?.trim().strip_prefix("include"))
            {
                let between = |open: char, close: char| {
                    Some(included.trim().strip_prefix(open)?.split_once(close)?.0)
                };
                header.system_includes.extend(between('<', '>').map(str::to_owned));
                let local = between('"', '"')
                    .and_then(|name| file.with_file_name(name).canonicalize().ok());
                files.extend(local.filter(|local| !files.contains(local)));
            }
            header.text += &text;
            done += 1;
        }
        Ok(header)
    }
}
