package whymark;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * One case. Its first record holds the class's name, the stack size, the output limit and
 * whether the input is typed. Each further record is a step, and gets one reply. The
 * types of an exception that an expression throws come before that.
 */
final class Case implements Runnable {
    private static final int MAX_OBJECTS = 256;

    final long maxOutput;
    final boolean isTyped;
    private final List<List<byte[]>> records;
    private final ClassLoader loader;
    private final Object[] objects = new Object[MAX_OBJECTS];
    private boolean awaitsThreads;
    /** Characters returned so far, which the output limit also bounds. */
    private long returned;

    Case(List<List<byte[]>> records, ClassLoader loader) {
        this.records = records;
        this.loader = loader;
        Loader.enableInstructorsAssertions(loader);
        maxOutput = Long.parseLong(Channel.text(records.get(0), 2));
        isTyped = Boolean.parseBoolean(Channel.text(records.get(0), 3));
    }

    /** Runs the steps on a thread of their own, so that the stack has a known size. */
    void execute() {
        Thread worker = new Thread(CaseServer.STUDENTS, this, "main", Long.parseLong(Channel.text(records.get(0), 1)));
        worker.setContextClassLoader(loader);
        worker.start();
        // A program is over when its last thread is, as with `java`.
        for (Thread awaited = worker; awaited != null; awaited = awaitsThreads ? nextToAwait() : null) {
            try {
                awaited.join();
            } catch (InterruptedException byStudent) {
                awaitsThreads = true;
            }
        }
    }

    private static Thread nextToAwait() {
        for (Thread thread : CaseServer.studentsThreads()) {
            if (!thread.isDaemon()) {
                return thread;
            }
        }
        return null;
    }

    @Override
    public void run() {
        Class<?> type = null;
        for (int step = 1; step < records.size(); step++) {
            try {
                type = type != null ? type : loader.loadClass(Channel.text(records.get(0), 0));
                runStep(records.get(step), type);
            } catch (NoSuchMethodException | InstantiationException | ClassNotFoundException absent) {
                Channel.send("missing");
            } catch (InvocationTargetException wrapper) {
                CrashReporter.threw("threw", wrapper.getCause());
            } catch (Throwable thrown) {
                CrashReporter.threw("threw", thrown);
            }
        }
    }

    private void runStep(List<byte[]> step, Class<?> type) throws Exception {
        String kind = Channel.text(step, 0);
        if (kind.equals("main")) {
            runMain(type, step);
            Channel.send("done");
            return;
        }
        if (kind.equals("evaluate")) {
            awaitsThreads = true;
            Class<?> call = loader.loadClass(type.getName() + "_" + Channel.text(step, 1));
            evaluate((Callable<?>) method(call, "prepare").invoke(constructor(call).newInstance()));
            return;
        }
        int object = Integer.parseInt(Channel.text(step, 1));
        if (kind.equals("new")) {
            objects[object] = null;
            objects[object] = step.size() > 2
                    ? constructor(type, String.class).newInstance(Channel.text(step, 2))
                    : constructor(type).newInstance();
            Channel.send("done");
            return;
        }
        Method method = method(type, Channel.text(step, 2));
        if (objects[object] == null) {
            Channel.send("unreached");
        } else {
            sendResult(method, method.invoke(objects[object]));
        }
    }

    private static void evaluate(Callable<?> expression) throws Exception {
        try {
            Literal.send(expression.call());
        } catch (InvocationTargetException wrapper) {
            if (wrapper.getCause() instanceof Exception || wrapper.getCause() instanceof AssertionError) {
                StringBuilder names = new StringBuilder();
                for (Class<?> type = wrapper.getCause().getClass(); type != null; type = type.getSuperclass()) {
                    names.append(type.getSimpleName()).append(' ');
                }
                Channel.send("raised", names);
            }
            throw wrapper;
        }
    }

    private void runMain(Class<?> type, List<byte[]> step) throws ReflectiveOperationException {
        String[] arguments = new String[step.size() - 1];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = Channel.text(step, index + 1);
        }
        Method main;
        try {
            main = method(type, "main", String[].class);
        } catch (NoSuchMethodException withoutArguments) {
            main = method(type, "main");
        }
        awaitsThreads = true;
        Object owner = Modifier.isStatic(main.getModifiers()) ? null : constructor(type).newInstance();
        main.invoke(owner, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    private void sendResult(Method method, Object value) {
        if (method.getReturnType() == void.class) {
            Channel.send("done");
        } else if (value == null) {
            Channel.send("null");
        } else if (value instanceof Boolean) {
            Channel.send("bool", value);
        } else {
            String text = String.valueOf(value instanceof char[] ? new String((char[]) value) : value);
            returned += text == null ? 0 : text.length();
            if (returned > maxOutput) {
                CrashReporter.threw("too-long", new Error());
            } else if (value instanceof String) {
                Channel.send("text", text);
            } else {
                Channel.send("other", text, value.getClass().getSimpleName());
            }
        }
    }

    private static Constructor<?> constructor(Class<?> type, Class<?>... parameters) throws NoSuchMethodException {
        Constructor<?> constructor = type.getDeclaredConstructor(parameters);
        constructor.setAccessible(true);
        return constructor;
    }

    /** A method of any visibility that the student wrote, in the class or a superclass. */
    private Method method(Class<?> type, String name, Class<?>... parameters) throws NoSuchMethodException {
        Method found = null;
        for (Class<?> owner = type; found == null && isStudents(owner); owner = owner.getSuperclass()) {
            try {
                found = owner.getDeclaredMethod(name, parameters);
            } catch (NoSuchMethodException notHere) {
                continue;
            }
        }
        if (found == null) {
            found = type.getMethod(name, parameters);
        }
        if (!isStudents(found.getDeclaringClass())) {
            throw new NoSuchMethodException(name);
        }
        found.setAccessible(true);
        return found;
    }

    private boolean isStudents(Class<?> type) {
        return type != null && type.getClassLoader() == loader;
    }
}
