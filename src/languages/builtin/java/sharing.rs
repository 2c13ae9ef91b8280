//! Whether a program's cases can run in one JVM, judged by its bytecode.
//!
//! They cannot if the code could tell a shared JVM from its own, or change it for later cases. A
//! package that is not known to be safe costs only time: each case then gets a JVM to itself.

use std::collections::HashMap;

use super::class_file::{Class, ClassFile, Member};

/// Safe but for `JVM_WIDE_CLASSES` and the members that `is_safe` names.
const SAFE_PACKAGES: [&str; 6] = [
    "java/io",
    "java/lang",
    "java/lang/annotation",
    "java/lang/constant",
    "java/lang/runtime",
    "java/util",
];
/// The starts of the names of other safe classes.
const SAFE_PREFIXES: [&str; 21] = [
    // The methods of an array.
    "[",
    "java/awt/",
    // What the compiler makes of lambdas, `+` and `switch`.
    "java/lang/invoke/ConstantBootstraps",
    "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/SerializedLambda",
    "java/lang/invoke/StringConcatFactory",
    "java/lang/reflect/Array",
    "java/lang/reflect/InvocationTargetException",
    "java/math/",
    "java/net/URI",
    "java/nio/",
    "java/security/MessageDigest",
    "java/security/SecureRandom",
    "java/text/",
    "java/time/",
    "java/util/concurrent/",
    "java/util/function/",
    "java/util/random/",
    "java/util/regex/",
    "java/util/stream/",
    "javax/swing/",
];
/// With their nested classes.
const JVM_WIDE_CLASSES: [&str; 14] = [
    "java/io/Console",
    "java/io/FileDescriptor",
    "java/io/ObjectInputFilter",
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/ModuleLayer",
    "java/lang/ProcessBuilder",
    "java/lang/ProcessHandle",
    "java/lang/Runtime",
    "java/lang/SecurityManager",
    "java/lang/ThreadGroup",
    "java/nio/channels/spi/SelectorProvider",
    "java/time/zone/ZoneRulesProvider",
    "java/util/ServiceLoader",
];
/// The server sets the three streams anew for each case.
const SAFE_IN_SYSTEM: [&str; 14] = [
    "arraycopy",
    "currentTimeMillis",
    "err",
    "exit",
    "gc",
    "getProperty",
    "getenv",
    "in",
    "lineSeparator",
    "nanoTime",
    "out",
    "setErr",
    "setIn",
    "setOut",
];
/// Threads are numbered through the life of a JVM, and lead to the server's own.
const JVM_WIDE_IN_THREAD: [&str; 11] = [
    "currentThread",
    "enumerate",
    "getAllStackTraces",
    "getContextClassLoader",
    "getId",
    "getName",
    "getThreadGroup",
    "ofPlatform",
    "ofVirtual",
    "startVirtualThread",
    "threadId",
];
/// The real streams can be opened by these paths, and the command line read from these properties.
const JVM_WIDE_STRINGS: [&str; 4] = ["/dev", "/proc", "java.class.path", "sun.java.command"];
/// Generic types whose order follows the hash codes of their first argument.
const HASHED_TYPES: [&str; 7] = [
    "Ljava/util/HashMap<L",
    "Ljava/util/HashSet<L",
    "Ljava/util/Hashtable<L",
    "Ljava/util/Map<L",
    "Ljava/util/Set<L",
    "Ljava/util/concurrent/ConcurrentHashMap<L",
    "Ljava/util/concurrent/ConcurrentMap<L",
];

const OBJECT_HASH_CODE: Member = Member { class: "java/lang/Object", name: "hashCode" };

/// `instructors` are the paths of the sources that are not the student's.
pub fn can_share_a_jvm(classes: &[Class], instructors: &[String]) -> bool {
    let files: Option<Vec<ClassFile>> =
        classes.iter().map(|class| ClassFile::read(&class.bytes)).collect();
    let Some(files) = files else { return false };
    let program = Program(files.iter().map(|file| (file.name, file)).collect());
    // Only a generic class calls `Object.hashCode` on keys that have a method of their own.
    let is_generic = |text: &&str| text.starts_with('<') && text.contains(":L");
    let has_generics = files.iter().any(|file| file.texts.iter().any(is_generic));
    let is_safe = |member| is_safe(member) && (has_generics || member != OBJECT_HASH_CODE);
    classes.iter().zip(&files).all(|(class, file)| {
        let is_instructors = instructors.contains(&class.source);
        let mut used = file.references.iter().filter_map(|member| program.in_library(*member));
        used.all(|member| is_safe(member) || is_instructors && is_plain_reflection(member))
            && !file.strings.iter().any(|string| is_jvm_wide_string(string))
            && !program.orders_by_identity(file)
    })
}

fn is_safe(Member { class, name }: Member) -> bool {
    let package = class.rsplit_once('/').map_or("", |(package, _)| package);
    let outermost = class.split('$').next().unwrap_or(class);
    match class {
        // Such as the default locale, time zone or handler of exceptions.
        _ if name.starts_with("setDefault") => false,
        "java/io/File" => name != "deleteOnExit",
        "java/lang/Class" => {
            !["getClassLoader", "getModule", "getProtectionDomain", "newInstance"].contains(&name)
        }
        "java/lang/Enum" => name != "hashCode",
        "java/lang/IO" | "java/io/IO" => name != "readln",
        "java/lang/System" => SAFE_IN_SYSTEM.contains(&name),
        "java/lang/Thread" | "java/util/concurrent/ForkJoinWorkerThread" => {
            !JVM_WIDE_IN_THREAD.contains(&name)
        }
        "java/net/URL" => name != "setURLStreamHandlerFactory",
        "java/util/IdentityHashMap" | "java/util/WeakHashMap" => false,
        "java/util/concurrent/Executors" => name != "newVirtualThreadPerTaskExecutor",
        _ if JVM_WIDE_CLASSES.contains(&outermost) => false,
        _ => {
            SAFE_PACKAGES.contains(&package)
                || SAFE_PREFIXES.iter().any(|prefix| class.starts_with(prefix))
        }
    }
}

/// A student's reflection could reach anything. A driver's is there to call the student's code.
fn is_plain_reflection(Member { class, name }: Member) -> bool {
    class.starts_with("java/lang/reflect/") && name != "setAccessible"
}

fn is_jvm_wide_string(string: &str) -> bool {
    let mut rests = JVM_WIDE_STRINGS.iter().filter_map(|start| string.strip_prefix(start));
    rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The compiled classes by name.
struct Program<'a>(HashMap<&'a str, &'a ClassFile<'a>>);

impl<'a> Program<'a> {
    /// The class and its superclasses, as far as they are the program's.
    fn ancestry(&self, class: &str) -> impl Iterator<Item = &'a ClassFile<'a>> {
        let find = |name: &str| self.0.get(name).copied();
        std::iter::successors(find(class), move |file| find(file.superclass)).take(self.0.len())
    }

    /// The member as the JDK has it, or `None` if the program declares it. In a class that extends
    /// `Thread`, a bare `getName()` is `Thread.getName`.
    fn in_library(&self, mut member: Member<'a>) -> Option<Member<'a>> {
        for file in self.ancestry(member.class) {
            if file.methods.contains(&member.name) {
                return None;
            }
            member.class = file.superclass;
        }
        Some(member)
    }

    /// Whether the class has a variable such as `Set<Node>` or `Map<Colour, T>`, whose keys have no
    /// `hashCode` of their own. The JVM's codes for those depend on all that it ran before.
    fn orders_by_identity(&self, file: &ClassFile) -> bool {
        let is_hashed = |member: &Member| {
            let name = member.class.strip_prefix("java/util/").unwrap_or_default();
            name.starts_with("Hash")
                || ["concurrent/ConcurrentHashMap", "stream/Collectors"].contains(&name)
                || ["Map", "Set"].contains(&name) && ["of", "copyOf"].contains(&member.name)
        };
        let generic = file.texts.iter().filter(|text| text.contains('<'));
        let rests =
            generic.flat_map(|text| HASHED_TYPES.iter().flat_map(|t| text.split(t).skip(1)));
        let mut keys = rests.filter_map(|rest| rest.split([';', '<']).next());
        keys.any(|key| self.is_hashed_by_identity(key))
            && self.0.values().any(|file| file.references.iter().any(is_hashed))
    }

    fn is_hashed_by_identity(&self, class: &str) -> bool {
        let has_own =
            |name: &str| self.ancestry(name).any(|file| file.methods.contains(&"hashCode"));
        match self.0.get(class) {
            None => false,
            // Its objects are of other classes, any of which may lack the method.
            Some(file) if file.is_abstract => !has_own(class),
            Some(_) => {
                let base = self.ancestry(class).last().map_or("", |file| file.superclass);
                !has_own(class) && ["java/lang/Object", "java/lang/Enum"].contains(&base)
            }
        }
    }
}
