import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.comp.CompileStates.CompileState;
import java.io.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.*;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.tools.*;

/**
 * Keeps javac warm, and answers requests that are framed as a language server's are. Each compiles some files up to
 * the point where class files would be written. It runs from source, on Java 11 or later.
 */
public class Worker {
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  /** By class path. A file manager keeps its jars open, and a loader keeps its processors warm. */
  private static final Map<List<String>, StandardJavaFileManager> MANAGERS = new HashMap<>();

  private static final Map<List<String>, ClassLoader> LOADERS = new HashMap<>();
  private static final int MOST_MANAGERS = 12;

  public static void main(String[] arguments) throws IOException {
    PrintStream out = System.out;
    // A processor that prints would break the framing.
    System.setOut(System.err);
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    for (String body; (body = nextMessage(in)) != null; ) {
      Map<?, ?> request = (Map<?, ?>) new Json(body).value();
      Object result;
      try {
        result = Map.of("diagnostics", compile((Map<?, ?>) request.get("params")));
      } catch (RuntimeException | IOException | LinkageError | AssertionError | StackOverflowError error) {
        Throwable cause = error;
        while (cause.getCause() != null) cause = cause.getCause();
        result = Map.of("failure", cause.toString());
      }
      byte[] reply = Json.of(Map.of("id", request.get("id"), "result", result)).getBytes(StandardCharsets.UTF_8);
      out.print("Content-Length: " + reply.length + "\r\n\r\n");
      out.write(reply);
      out.flush();
    }
  }

  private static String nextMessage(DataInputStream in) throws IOException {
    StringBuilder header = new StringBuilder();
    while (header.indexOf("\r\n\r\n") < 0) {
      int next = in.read();
      if (next < 0) return null;
      header.append((char) next);
    }
    byte[] body = new byte[Integer.parseInt(header.toString().replaceAll("\\D", ""))];
    in.readFully(body);
    return new String(body, StandardCharsets.UTF_8);
  }

  /** Only `files` are analysed. `context` has others that must be entered, and the rest are read on demand. */
  private static List<Object> compile(Map<?, ?> request) throws IOException {
    Map<?, ?> modules = (Map<?, ?>) request.get("modules");
    StandardJavaFileManager standard = managerFor(texts(request.get("jars")), modules.keySet());
    if (modules.isEmpty()) standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, paths(request.get("roots")));
    for (Map.Entry<?, ?> module : modules.entrySet()) {
      String name = (String) module.getKey();
      standard.setLocationForModule(StandardLocation.MODULE_SOURCE_PATH, name, paths(module.getValue()));
    }
    standard.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, paths(request.get("output")));
    standard.setLocationFromPaths(StandardLocation.SOURCE_OUTPUT, paths(request.get("output")));
    List<String> processors = texts(request.get("processors"));
    standard.setLocationFromPaths(StandardLocation.ANNOTATION_PROCESSOR_PATH, paths(processors));

    List<Path> wanted = paths(request.get("files")), entered = new ArrayList<>(wanted);
    entered.addAll(paths(request.get("context")));
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<JavaFileObject> sources = new ArrayList<>();
    for (Path file : entered) standard.getJavaFileObjects(file).forEach(sources::add);
    JavaFileManager manager = new Manager(standard, processors);
    List<String> options = new ArrayList<>(texts(request.get("options")));
    // Errors do not stop the later phases, so that an old one hides no new one.
    options.add("-XDshould-stop.ifError=" + lastPhaseOfAnalysis());
    JavacTaskImpl task = (JavacTaskImpl) COMPILER.getTask(Writer.nullWriter(), manager, found, options, null, sources);

    Set<String> names = wanted.stream().map(Path::toString).collect(Collectors.toSet());
    List<Element> analysed = new ArrayList<>();
    for (Element element : task.enter()) {
      TreePath path = Trees.instance(task).getPath(element);
      CompilationUnitTree unit = path == null ? null : path.getCompilationUnit();
      if (unit == null || names.contains(unit.getSourceFile().getName())) analysed.add(element);
    }
    boolean hasAnalysed = task.analyze(analysed).iterator().hasNext();
    var firstError = found.getDiagnostics().stream().filter(each -> each.getKind() == Diagnostic.Kind.ERROR).findFirst();
    // Its silence about these files must not be taken for approval.
    if (!hasAnalysed && !analysed.isEmpty() && firstError.isPresent()) {
      throw new IllegalStateException(firstError.get().toString());
    }
    return found.getDiagnostics().stream().map(Worker::described).collect(Collectors.toList());
  }

  /** Newer compilers have a phase for warnings, and give no result for a file that has not been through it. */
  private static String lastPhaseOfAnalysis() {
    return Arrays.stream(CompileState.values()).anyMatch(phase -> phase.name().equals("WARN")) ? "WARN" : "FLOW";
  }

  private static StandardJavaFileManager managerFor(List<String> jars, Set<?> modules) throws IOException {
    List<String> key = new ArrayList<>(jars);
    key.add(modules.toString());
    if (!MANAGERS.containsKey(key)) {
      if (MANAGERS.size() >= MOST_MANAGERS) {
        for (StandardJavaFileManager old : MANAGERS.values()) old.close();
        MANAGERS.clear();
      }
      StandardJavaFileManager manager = COMPILER.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
      manager.setLocationFromPaths(StandardLocation.CLASS_PATH, paths(jars));
      if (!modules.isEmpty()) manager.setLocationFromPaths(StandardLocation.MODULE_PATH, paths(jars));
      MANAGERS.put(key, manager);
    }
    return MANAGERS.get(key);
  }

  private static Object described(Diagnostic<? extends JavaFileObject> found) {
    // Only this form of it names the category of a warning.
    Matcher lint = Pattern.compile("warning: \\[([\\w-]+)\\]").matcher(found.toString());
    return Map.of(
        "file", found.getSource() == null ? "" : found.getSource().getName(),
        "line", found.getLineNumber(),
        "offset", found.getPosition(),
        "kind", found.getKind().name(),
        "code", String.valueOf(found.getCode()),
        "lint", lint.find() ? lint.group(1) : "",
        "message", found.getMessage(Locale.ROOT));
  }

  private static List<String> texts(Object list) {
    return ((List<?>) list).stream().map(String.class::cast).collect(Collectors.toList());
  }

  private static List<Path> paths(Object list) {
    return texts(list).stream().map(Path::of).collect(Collectors.toList());
  }

  private static final class Manager extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final List<String> processors;

    Manager(StandardJavaFileManager standard, List<String> processors) {
      super(standard);
      this.processors = processors;
    }

    /** A module-info.java on the source path would turn all the roots into that one module. */
    @Override
    public JavaFileObject getJavaFileForInput(Location location, String name, JavaFileObject.Kind kind)
        throws IOException {
      boolean isOnAPath = location == StandardLocation.SOURCE_PATH || location == StandardLocation.CLASS_PATH;
      return isOnAPath && name.equals("module-info") ? null : super.getJavaFileForInput(location, name, kind);
    }

    /** javac closes the loader that it is given, if it can. */
    @Override
    public ClassLoader getClassLoader(Location location) {
      return LOADERS.computeIfAbsent(processors, jars -> new ClassLoader(loaderOf(jars)) {});
    }

    private static ClassLoader loaderOf(List<String> jars) {
      List<URL> urls = new ArrayList<>();
      try {
        for (Path jar : paths(jars)) urls.add(jar.toUri().toURL());
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
      return new URLClassLoader(urls.toArray(new URL[0]), COMPILER.getClass().getClassLoader());
    }
  }

  /** The JDK has no reader of JSON. This one knows what requests hold: objects, lists, strings and whole numbers. */
  private static final class Json {
    private final String text;
    private int at;

    Json(String text) {
      this.text = text;
    }

    Object value() {
      switch (peek()) {
        case '{':
          Map<Object, Object> object = new LinkedHashMap<>();
          for (at++; peek() != '}'; ) object.put(value(), value());
          at++;
          return object;
        case '[':
          List<Object> list = new ArrayList<>();
          for (at++; peek() != ']'; ) list.add(value());
          at++;
          return list;
        case '"':
          return string();
        default:
          int start = at;
          while (Character.isDigit(text.charAt(at))) at++;
          return Long.valueOf(text.substring(start, at));
      }
    }

    private char peek() {
      while (" ,:".indexOf(text.charAt(at)) >= 0) at++;
      return text.charAt(at);
    }

    private String string() {
      StringBuilder read = new StringBuilder();
      for (at++; text.charAt(at) != '"'; at++) {
        if (text.charAt(at) != '\\') {
          read.append(text.charAt(at));
        } else if (text.charAt(++at) == 'u') {
          read.append((char) Integer.parseInt(text.substring(at + 1, at + 5), 16));
          at += 4;
        } else {
          read.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at))));
        }
      }
      at++;
      return read.toString();
    }

    static String of(Object value) {
      if (value instanceof Map) {
        return ((Map<?, ?>) value).entrySet().stream()
            .map(entry -> of(entry.getKey()) + ":" + of(entry.getValue()))
            .collect(Collectors.joining(",", "{", "}"));
      }
      if (value instanceof List) {
        return ((List<?>) value).stream().map(Json::of).collect(Collectors.joining(",", "[", "]"));
      }
      if (!(value instanceof String)) return value.toString();
      return ((String) value).chars()
          .mapToObj(c -> c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", c) : Character.toString(c))
          .collect(Collectors.joining("", "\"", "\""));
    }
  }
}
