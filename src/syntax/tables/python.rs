//! Python.

use super::table::NameKind::*;
use super::table::{CHILDREN, ImportForm, ScopeKind, Table, declare};

pub const TABLE: Table = Table {
    imports: &[
        ("import_statement", ImportForm::List),
        ("import_from_statement", ImportForm::List),
        ("future_import_statement", ImportForm::List),
        ("call", ImportForm::Call),
    ],
    import_words: &[("import", ImportForm::List), ("from", ImportForm::List)],
    loaders: &["__import__", "import_module"],
    scopes: &[
        (ScopeKind::Class, &["class_definition"]),
        (ScopeKind::Function, &["function_definition", "lambda"]),
        (
            ScopeKind::Block,
            &[
                "list_comprehension",
                "set_comprehension",
                "dictionary_comprehension",
                "generator_expression",
            ],
        ),
    ],
    declarations: &[
        declare(Variable, "assignment", "left").value("right").listed(),
        declare(Variable, "named_expression", "name").value("value").hoisted(),
        declare(Variable, "for_statement", "left").each_of("right"),
        declare(Variable, "for_in_clause", "left").each_of("right"),
        declare(Variable, "as_pattern", "alias"),
        declare(Variable, "case_pattern", CHILDREN),
        declare(Parameter, "parameters", CHILDREN),
        declare(Parameter, "lambda_parameters", CHILDREN),
        declare(Function, "function_definition", "name").listed(),
        declare(Class, "class_definition", "name").listed(),
        declare(Label, "keyword_argument", "name"),
        declare(Global, "global_statement", CHILDREN),
        declare(Deleted, "delete_statement", CHILDREN),
    ],
    patterns: &[
        ("pattern_list", CHILDREN),
        ("tuple_pattern", CHILDREN),
        ("list_pattern", CHILDREN),
        ("list_splat_pattern", CHILDREN),
        ("dictionary_splat_pattern", CHILDREN),
        ("splat_pattern", CHILDREN),
        ("as_pattern_target", CHILDREN),
        ("dotted_name", CHILDREN),
        ("typed_parameter", CHILDREN),
        ("default_parameter", "name"),
        ("typed_default_parameter", "name"),
    ],
    predeclared: "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr \
        classmethod compile complex delattr dict dir divmod enumerate eval exec exit \
        filter float format frozenset getattr globals hasattr hash help hex id input int \
        isinstance issubclass iter len list locals map max memoryview min next object \
        oct open ord pow print property quit range repr reversed round set setattr slice \
        sorted staticmethod str sum super tuple type vars zip",
    standard_modules: "abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop \
        base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath \
        cmd code codecs codeop collections colorsys compileall concurrent configparser \
        contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime \
        dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno \
        faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc \
        genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac \
        html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools \
        json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math \
        mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt \
        ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb \
        pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint \
        profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri \
        random re readline reprlib resource rlcompleter runpy sched secrets select \
        selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket \
        socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat \
        statistics string stringprep struct subprocess sunau symtable sys sysconfig \
        syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time \
        timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle \
        turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave \
        weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile \
        zipimport zlib zoneinfo",
    test_libraries: &["assert", "unittest", "pytest", "doctest"],
};
