//! Python's imports, and programs that do not start as a plain script.

use gridjudge_base::text::decode;

use crate::language::Files;

const STARTER: &str = "gridjudge_main.py";
/// Holds a program whose relative imports reach the folder that was handed in.
const PACKAGE: &str = "submission";

/// The standard library, and the packages that courses most often install.
const LIBRARY: &str = "\
    abc argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 calendar cmath \
    cmd code codecs codeop collections colorsys compileall concurrent configparser contextlib \
    contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis \
    doctest email encodings enum errno faulthandler fcntl filecmp fileinput fnmatch fractions \
    ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq \
    hmac html http imaplib importlib inspect io ipaddress itertools json keyword linecache \
    locale logging lzma mailbox marshal math mimetypes mmap modulefinder multiprocessing netrc \
    numbers opcode operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib \
    poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue \
    quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors \
    shelve shlex shutil signal site smtplib socket socketserver sqlite3 sre_compile \
    sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sys \
    sysconfig syslog tabnanny tarfile tempfile termios textwrap threading time timeit tkinter \
    token tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata \
    unittest urllib uuid venv warnings wave weakref webbrowser wsgiref xml xmlrpc zipapp zipfile \
    zipimport zlib zoneinfo __future__ __main__ cProfile matplotlib networkx numpy pandas pytest \
    scipy sortedcontainers sympy typing_extensions";

pub(crate) fn is_library(module: &str) -> bool {
    LIBRARY.split(' ').any(|known| known == module)
}

/// The modules that a line imports, without the dots of a relative import.
pub(crate) fn imported_on(line: &str) -> Vec<&str> {
    let mut modules = Vec::new();
    for statement in line.split([';', ':']).map(str::trim) {
        let list = match statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import"))
        {
            Some((module, names)) if module.trim() == "." => names,
            Some((module, _)) => module.trim().trim_start_matches('.'),
            None => statement.strip_prefix("import ").unwrap_or_default(),
        };
        // Prose in a docstring may start with these words too.
        for item in list.split(',') {
            if let [module] | [module, "as", _] = Vec::from_iter(item.split_whitespace())[..] {
                modules.push(module);
            }
        }
    }
    let calls =
        ["import_module(", "__import__("].into_iter().filter_map(|call| line.split_once(call));
    let quoted =
        calls.filter_map(|(_, rest)| rest.strip_prefix(['"', '\''])?.split(['"', '\'']).next());
    modules.extend(quoted);
    modules
}

/// Adds a starter where the main file lies in a folder, has relative imports, or would hide a
/// library module of its name.
pub(crate) fn arrange(files: &mut Files) {
    let source = decode(files.contents.get(&files.entry).map_or(&[], Vec::as_slice));
    let level = |line: &str| {
        let module = line.trim_start().strip_prefix("from")?.trim_start();
        Some(module.len() - module.trim_start_matches('.').len())
            .filter(|_| module.contains("import"))
    };
    let level = source.lines().filter_map(level).max().unwrap_or(0);
    if level > files.entry.matches('/').count() {
        let inside = |name: &str| format!("{PACKAGE}/{name}");
        let moved = Vec::from_iter(
            files
                .contents
                .iter()
                .chain(&files.data)
                .map(|(name, bytes)| (inside(name), bytes.clone())),
        );
        files
            .contents
            .retain(|name, _| files.at_hand.contains(name.split('/').next().unwrap_or(name)));
        files.contents.extend(moved);
        files.checked.iter_mut().chain([&mut files.entry]).for_each(|name| *name = inside(name));
    }
    let (folder, name) = files.entry.rsplit_once('/').unwrap_or(("", &files.entry));
    let module = name.split('.').next().unwrap_or(name);
    let is_imported =
        |bytes: &Vec<u8>| decode(bytes).lines().any(|line| imported_on(line).contains(&module));
    let hides_library = || {
        let mut others = files
            .contents
            .iter()
            .filter(|(name, _)| **name != files.entry && name.ends_with(".py"));
        let is_own_library = |name: &str| is_library(name.split(['.', '/']).next().unwrap_or(name));
        module != "__main__"
            && is_library(module)
            && !others.any(|(name, bytes)| is_own_library(name) || is_imported(bytes))
    };
    let (package, first, last) = match folder {
        _ if level > 0 => (folder.replace('/', "."), vec![""], vec![folder]),
        "" if hides_library() => (String::new(), vec![], vec![""]),
        "" => return,
        _ => (String::new(), vec![folder, ""], vec![]),
    };
    let arguments = serde_json::json!([files.entry, package, first, last]);
    let starter = format!("{}\n\nstart(*{arguments})\n", include_str!("start.py"));
    files.contents.insert(STARTER.to_owned(), starter.into());
    files.checked.push(std::mem::replace(&mut files.entry, STARTER.to_owned()));
}
