// Prints the names that a Java SDK declares and that programs use: Names.java SDK PROGRAMS.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

public class Names {
    public static void main(String[] args) throws Exception {
        for (CompilationUnitTree unit : parse(args[0])) {
            for (Tree type : unit.getTypeDecls()) {
                if (type instanceof ClassTree declared) {
                    String owner = unit.getPackageName() + "." + declared.getSimpleName();
                    print("declares", owner, "", "");
                    readMembers(owner, declared);
                }
            }
        }
        for (CompilationUnitTree unit : parse(args[1])) {
            readProgram(unit);
        }
    }

    static List<CompilationUnitTree> parse(String dir) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> errors = new DiagnosticCollector<>();
        List<Path> paths = Files.walk(Path.of(dir)).filter(path -> path.toString().endsWith(".java")).toList();
        var files = compiler.getStandardFileManager(errors, null, StandardCharsets.UTF_8).getJavaFileObjectsFromPaths(paths);
        List<CompilationUnitTree> units = new ArrayList<>();
        ((JavacTask) compiler.getTask(null, null, errors, null, null, files)).parse().forEach(units::add);
        if (!errors.getDiagnostics().isEmpty()) {
            throw new IllegalStateException(errors.getDiagnostics().toString());
        }
        return units;
    }

    static void readMembers(String owner, ClassTree type) {
        for (Tree member : type.getMembers()) {
            if (member instanceof ClassTree builder) {
                readMembers(owner, builder);
            } else if (member instanceof VariableTree constant && type.getKind() == Tree.Kind.ENUM) {
                print("declares", owner, constant.getName(), "");
            } else if (member instanceof MethodTree method) {
                Tree holds = method.getParameters().isEmpty() ? method.getReturnType() : method.getParameters().get(0).getType();
                print("declares", owner, method.getName(), holds);
            }
        }
    }

    static void readProgram(CompilationUnitTree unit) {
        String file = Path.of(unit.getSourceFile().getName()).getFileName().toString();
        Map<String, String> imports = new HashMap<>();
        for (ImportTree line : unit.getImports()) {
            MemberSelectTree name = (MemberSelectTree) line.getQualifiedIdentifier();
            if (imports.put(name.getIdentifier().toString(), name.toString()) != null) {
                throw new IllegalStateException(file + " imports two of " + name.getIdentifier());
            }
        }
        new TreeScanner<Void, Void>() {
            void use(String type, CharSequence member) {
                String owner = imports.getOrDefault(type, type);
                if (!owner.startsWith("com.pulumi.resources.")) {
                    print("uses", owner, member, file);
                }
            }

            @Override
            public Void visitNewClass(NewClassTree node, Void unused) {
                use(node.getIdentifier().toString(), "");
                return super.visitNewClass(node, unused);
            }

            @Override
            public Void visitMemberSelect(MemberSelectTree node, Void unused) {
                MemberSelectTree first = node;
                while (first.getExpression() instanceof MethodInvocationTree call && call.getMethodSelect() instanceof MemberSelectTree inner) {
                    first = inner;
                }
                if (first.getIdentifier().contentEquals("builder")) {
                    use(first.getExpression().toString(), node.getIdentifier());
                }
                return super.visitMemberSelect(node, unused);
            }
        }.scan(unit, null);
    }

    static void print(String verb, String owner, CharSequence member, Object detail) {
        System.out.println(verb + "\t" + owner + "\t" + member + "\t" + detail);
    }
}
