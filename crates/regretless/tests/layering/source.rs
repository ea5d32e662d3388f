//! The crates' source files, and what each imports. It relies on the layout that rustfmt gives.

use std::path::Path;
use std::{fmt, fs};

pub(crate) struct Source {
    /// The crate's folder.
    pub(crate) layer: String,
    /// The module's path from the crate's root.
    pub(crate) module: Vec<String>,
    /// The text, without its lines of comment.
    pub(crate) code: String,
}

pub(crate) fn sources() -> Vec<Source> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()).unwrap() {
        let folder = entry.unwrap().path();
        collect(&stem(&folder), &folder.join("src"), &[], &mut sources);
    }
    sources
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into()
}

fn collect(layer: &str, folder: &Path, parent: &[String], sources: &mut Vec<Source>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let mut module = parent.to_vec();
        module.extend(Some(stem(&path)).filter(|it| !["mod", "lib", "main"].contains(&&**it)));
        if path.is_dir() {
            collect(layer, &path, &module, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let code = lines.flat_map(|line| ["\n", line]).collect();
            sources.push(Source { layer: layer.into(), module, code });
        }
    }
}

impl Source {
    /// Each path of the `use` items at the top level, as written.
    pub(crate) fn imports(&self) -> Vec<Vec<String>> {
        let starts = ["\nuse ", "\npub use ", "\npub(crate) use ", "\npub(super) use "];
        let items = starts.iter().flat_map(|start| self.code.split(start).skip(1));
        items.flat_map(|item| expand(item.split(';').next().unwrap())).collect()
    }

    /// Each path that starts at `crate` or `super`, up to the file's unit tests.
    pub(crate) fn relative_paths(&self) -> Vec<Vec<String>> {
        let code = self.code.split("\nmod tests {").next().unwrap().replace("(in crate::", "(");
        code.split(|letter: char| !(letter.is_alphanumeric() || "_:".contains(letter)))
            .filter(|word| word.starts_with("crate::") || word.starts_with("super::"))
            .map(|word| word.split_terminator("::").map(String::from).collect())
            .collect()
    }
}

/// `a::{b, c::d}` becomes `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<Vec<String>> {
    let (mut paths, mut prefixes) = (Vec::new(), vec![Vec::new()]);
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let text = piece.trim_end_matches(['{', '}', ',']).split_whitespace().next();
        let segments = text.into_iter().flat_map(|text| text.split_terminator("::"));
        let mut path: Vec<String> = prefixes.last().unwrap().clone();
        path.extend(segments.map(String::from));
        if piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        paths.extend(text.map(|_| path));
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}::{}", self.layer, self.module.join("::"))
    }
}

#[test]
fn nested_imports_are_expanded() {
    let paths = expand("a::{\n    b as x,\n    c::{d, e},\n    f,\n}");
    let paths: Vec<_> = paths.iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["a::b", "a::c::d", "a::c::e", "a::f"]);
}
