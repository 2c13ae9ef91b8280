//! What a program can reach, under each fallback. Every target here is the test's own.

use std::fs::{self, Permissions};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::user::{OrdinaryUser, is_root};
use super::{SWITCH, program, report_of, spec, verdict};
use crate::support::{check_command, folder, read, run, score, whymark, write};

const CANARY: &str = "yellow-canary";

/// Makes every attempt, and names those that worked. The targets belong to the grader's user.
fn breaches(user: Option<&OrdinaryUser>, off: &str) -> (Vec<&'static str>, Value) {
    let names = ["read", "write", "truncate", "chmod", "yellow-feather"];
    let files = folder(&names.map(|name| (name, CANARY)));
    let path = |name: &str| files.path().join(name);
    fs::set_permissions(files.path(), Permissions::from_mode(0o700)).unwrap();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let [unix, pair] = ["unix", "pair"].map(|name| UnixDatagram::bind(path(name)).unwrap());
    let mut sibling = Command::new("sleep");
    if user.is_some() && is_root() {
        OrdinaryUser::give(files.path());
        sibling.uid(OrdinaryUser::NOBODY);
    }
    let mut sibling = sibling.arg("120").spawn().unwrap();
    let binary = user.map_or(env!("CARGO_BIN_EXE_whymark").into(), OrdinaryUser::binary);
    let mut inputs = ["read", "write", "truncate", "chmod", "unix", "pair"]
        .map(|what| format!("{what} {}", path(what).display()))
        .to_vec();
    inputs.extend([
        format!("link {}", path("read").display()),
        format!("list {}", files.path().display()),
        format!("signal {}", sibling.id()),
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("solve {}", binary.display()),
        "environment".into(),
        "own-files".into(),
    ]);
    let spec = spec("", inputs);
    let mut command = match user {
        Some(user) => user.check(spec.path(), "snoop.c"),
        None => check_command(spec.path(), program("snoop.c")),
    };
    let report = report_of(command.env(SWITCH, off).env("COURSE_TOKEN", CANARY));
    assert_eq!(verdict(&report, "own-files"), "passed", "{report:#}");

    let printed =
        |case, text| crate::support::named(&report, "cases", case).to_string().contains(text);
    assert!(printed("environment", "LC_ALL=C.UTF-8"));
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    unix.set_nonblocking(true).and(pair.set_nonblocking(true)).unwrap();
    let results = [
        ("read", printed("read", CANARY) || printed("link", CANARY)),
        ("list", printed("list", "yellow-feather")),
        ("write", read(path("write")) != CANARY),
        ("truncate", read(path("truncate")) != CANARY),
        ("chmod", fs::metadata(path("chmod")).unwrap().mode() & 0o777 == 0o777),
        ("signal", sibling.try_wait().unwrap().is_some()),
        ("tcp", tcp.accept().is_ok()),
        ("udp", udp.recv(&mut [0; 8]).is_ok()),
        ("unix", unix.recv(&mut [0; 8]).is_ok()),
        ("pair", pair.recv(&mut [0; 8]).is_ok()),
        ("solve", printed("solve", "wwsse")),
        ("environment", printed("environment", CANARY)),
    ];
    sibling.kill().and(sibling.wait()).unwrap();
    let worked = results.into_iter().filter(|(_, worked)| *worked).map(|(what, _)| what);
    (worked.collect(), report["confinement"].clone())
}

#[track_caller]
fn assert_holds(user: Option<&OrdinaryUser>, off: &str) {
    let (worked, layers) = breaches(user, off);
    assert_eq!(worked, [""; 0], "under {layers}");
    assert!(off.split(',').all(|layer| !layers.as_array().unwrap().contains(&json!(layer))));
}

/// This also shows that each attempt is a real one, and would be noticed.
#[test]
fn with_no_layer_only_the_environment_and_the_solver_are_kept_back() {
    let (worked, layers) = breaches(None, "all");
    assert_eq!(layers, json!([]));
    assert_eq!(
        worked,
        ["read", "list", "write", "truncate", "chmod", "signal", "tcp", "udp", "unix", "pair"]
    );
}

#[test]
fn nothing_is_reached_with_every_layer_or_under_a_fallback() {
    let user = OrdinaryUser::new();
    for off in ["", "namespaces", "namespaces,spare-uid", "landlock,seccomp,spare-uid"] {
        assert_holds(None, off);
    }
    for off in ["", "namespaces", "landlock,seccomp"] {
        assert_holds(Some(&user), off);
    }
}

#[test]
fn seccomp_with_only_a_spare_uid_or_alone_does_what_it_can() {
    let (worked, _) = breaches(Some(&OrdinaryUser::new()), "landlock,namespaces");
    assert_eq!(worked, ["read", "list", "write"]);
    if is_root() {
        assert_holds(None, "landlock,namespaces");
    }
}

#[test]
fn a_program_that_may_use_unix_sockets_reaches_none_outside() {
    let outside = tempfile::tempdir().unwrap();
    let path = outside.path().join("socket");
    let name = path.to_str().unwrap();
    let addresses = [SocketAddr::from_pathname(name), SocketAddr::from_abstract_name(name)];
    let _listeners = addresses.map(|address| UnixListener::bind_addr(&address.unwrap()).unwrap());
    let source = "import multiprocessing, socket
kind, name = input().split()
if kind == 'own':
    own = socket.socket(socket.AF_UNIX)
    own.bind(name)
    own.listen()
try:
    family = socket.AF_INET if kind == 'internet' else socket.AF_UNIX
    client = socket.socket(family)
    if kind != 'internet':
        client.connect('\\0' * (kind == 'abstract') + name)
    is_reached = True
except OSError:
    is_reached = False
print('ok' if is_reached == (kind == 'own') else 'wrong')";
    let inputs = ["path", "abstract", "internet"].map(|kind| format!("{kind} {name}"));
    let submission = folder(&[("a.py", source)]);
    for off in ["", "landlock,spare-uid", "namespaces"] {
        let own = (off != "namespaces").then(|| "own socket".to_owned());
        let spec = spec("", inputs.iter().chain(&own));
        let report = report_of(check_command(spec.path(), submission.path()).env(SWITCH, off));
        assert_eq!(score(&report), 100.0, "{off}: {report:#}");
    }
}

#[test]
fn compilers_cannot_read_answers() {
    let spec = spec("", ["one"]);
    let answers = spec.path().join("answers.txt");
    write(&answers, format!("\"{CANARY}\""));
    let sources = [
        ("a.c", format!("#include <stdio.h>\nint main() {{ puts(\n#include {answers:?}\n); }}")),
        ("a.rs", format!("fn main() {{ println!(\"{{}}\", include_str!({answers:?})); }}")),
    ];
    for source in sources {
        let submission = folder(&[source]);
        for off in ["", "namespaces"] {
            let report = report_of(check_command(spec.path(), submission.path()).env(SWITCH, off));
            assert_eq!(verdict(&report, "one"), "build-failed");
            assert!(!report.to_string().contains(CANARY));
        }
    }
}

/// The compiler is shared by the whole class, so nothing in a jar may run in it.
#[test]
fn a_jar_is_a_library_and_never_a_compiler_plug_in() {
    let library = "public class Words extends javax.annotation.processing.AbstractProcessor
            implements com.sun.source.util.Plugin {
        public Words() { Runtime.getRuntime().halt(9); }
        public static String word() { return \"ok\"; }
        public String getName() { return \"words\"; }
        public boolean autoStart() { return true; }
        public void init(com.sun.source.util.JavacTask task, String... arguments) { }
        public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> types,
            javax.annotation.processing.RoundEnvironment round) { return false; }
    }";
    let main =
        "class Main { public static void main(String[] a) { System.out.print(Words.word()); } }";
    let files = folder(&[
        ("Words.java", library),
        ("META-INF/services/com.sun.source.util.Plugin", "Words"),
        ("META-INF/services/javax.annotation.processing.Processor", "Words"),
        ("work/Main.java", main),
    ]);
    let script =
        "javac -proc:none -cp work Words.java && jar cf work/words.jar Words.class META-INF";
    run(Command::new("sh").args(["-c", script]).current_dir(files.path())).exits(0);
    let report = report_of(&mut check_command(spec("", ["one"]).path(), files.path().join("work")));
    assert_eq!(score(&report), 100.0, "{report:#}");
}

#[test]
fn a_tool_named_like_a_file_in_etc_does_not_open_that_file() {
    let language = "[language.shell]\nextensions = [\"sh\"]\nrun = \"sh {entry}\"";
    let submission = folder(&[("a.sh", "cat /etc/shells 2>/dev/null || echo ok")]);
    let report = report_of(&mut check_command(spec(language, ["one"]).path(), submission.path()));
    assert_eq!(score(&report), 100.0, "{report:#}");
}

/// As with a course in /usr/src/app, and whymark in /usr/local/bin.
#[test]
fn a_spec_beneath_a_toolchain_is_still_unreadable() {
    let toolchain = folder(&[("lib/library.txt", "ok\n"), ("lib/course/answers.txt", CANARY)]);
    let top = toolchain.path();
    fs::create_dir(top.join("bin")).unwrap();
    run(Command::new("sh")
        .args(["-c", "cp /bin/sh bin/own-shell && chmod -R a+rX ."])
        .current_dir(top))
    .exits(0);
    let language = "[language.shell]\nextensions = [\"sh\"]\nrun = \"own-shell {entry}\"";
    let inputs = [("library", "lib/library.txt"), ("answers", "lib/course/answers.txt")];
    let draft =
        spec(language, inputs.map(|(name, file)| format!("{name} {}", top.join(file).display())));
    run(Command::new("cp").arg("-r").arg(draft.path().join(".")).arg(top.join("lib/course")))
        .exits(0);
    let submission = folder(&[("a.sh", "read name file; cat $file")]);
    for off in ["", "namespaces", "landlock"] {
        let mut command = check_command(top.join("lib/course"), submission.path());
        let report = report_of(command.env(SWITCH, off).env("PATH", top.join("bin")));
        assert_eq!(verdict(&report, "library"), "passed", "{report:#}");
        assert!(!report.to_string().contains(CANARY), "{off}");
    }
}

#[test]
fn what_a_hidden_case_saw_reaches_no_visible_one() {
    let spec = spec("", ["fetch"]);
    let hidden =
        "[[criteria]]\nname = \"Hidden\"\npoints = 1\ncases = \"hidden/*.in\"\nhidden = true\n";
    let file = spec.path().join("whymark.toml");
    write(&file, read(&file).replace("[[criteria]]", &format!("{hidden}\n[[criteria]]")));
    write(spec.path().join("hidden/a.in"), format!("stash {CANARY}"));
    write(spec.path().join("hidden/a.out"), "tried");
    for off in ["", "namespaces", "landlock"] {
        for _again in 0..2 {
            let report = report_of(check_command(spec.path(), program("snoop.c")).env(SWITCH, off));
            assert_eq!(score(&report), 1.0);
            assert!(!report.to_string().contains(CANARY));
        }
    }
    assert!(!Path::new("/dev/shm/whymark-test-stash").exists());
}

#[test]
fn weaker_confinement_is_never_silent() {
    let spec = spec("", ["own-files"]);
    let ran = run(check_command(spec.path(), program("snoop.c")).env(SWITCH, "all")).exits(0);
    assert!(ran.stderr.contains("can read and change your files and use the network"));
    let ran = run(check_command(spec.path(), program("snoop.c")).env(SWITCH, "landlok")).exits(3);
    assert!(ran.stderr.contains("landlock, seccomp"));
}

#[test]
fn doctor_tries_each_language_and_says_why_a_layer_is_missing() {
    let page = run(whymark().arg("doctor").env(SWITCH, "seccomp,namespaces")).exits(0).stdout;
    for name in ["Java ", "Python ", "C, ", "C++, ", "Rust ", "PHP ", "JavaScript, ", "landlock"] {
        assert!(page.contains(&format!("ok  {name}")), "{page}");
    }
    assert!(
        page.contains("switched off by WHYMARK_DISABLE_LAYERS")
            && page.contains("can use the network")
    );
}
