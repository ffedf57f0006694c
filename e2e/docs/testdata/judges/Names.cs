// Prints the names that a C# SDK declares and that programs use: Names SDK PROGRAMS.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

foreach (SyntaxNode root in Parse(args[0]))
{
    foreach (TypeDeclarationSyntax type in root.DescendantNodes().OfType<TypeDeclarationSyntax>())
    {
        string owner = $"{(type.Parent as BaseNamespaceDeclarationSyntax)?.Name}.{type.Identifier}";
        Print("declares", owner, "", "");
        foreach (PropertyDeclarationSyntax property in type.Members.OfType<PropertyDeclarationSyntax>())
            Print("declares", owner, property.Identifier.Text, property.Type.ToString());
        foreach (FieldDeclarationSyntax field in type.Members.OfType<FieldDeclarationSyntax>())
            Print("declares", owner, field.Declaration.Variables[0].Identifier.Text, field.Declaration.Type.ToString());
    }
    foreach (EnumMemberDeclarationSyntax member in root.DescendantNodes().OfType<EnumMemberDeclarationSyntax>())
    {
        var type = (EnumDeclarationSyntax)member.Parent;
        Print("declares", $"{(type.Parent as BaseNamespaceDeclarationSyntax)?.Name}.{type.Identifier}", member.Identifier.Text, "");
    }
}

foreach (SyntaxNode root in Parse(args[1]))
{
    string file = Path.GetFileName(root.SyntaxTree.FilePath);
    UsingDirectiveSyntax sdk = root.DescendantNodes().OfType<UsingDirectiveSyntax>().Single(line => line.Alias != null);
    string alias = sdk.Alias.Name + ".";
    foreach (BaseObjectCreationExpressionSyntax creation in root.DescendantNodes().OfType<BaseObjectCreationExpressionSyntax>())
    {
        // The one `new()` that is an argument makes the resource's arguments.
        string type = creation is ObjectCreationExpressionSyntax named ? named.Type.ToString()
            : creation.Parent?.Parent?.Parent is ObjectCreationExpressionSyntax resource && creation.Parent is ArgumentSyntax ? resource.Type + "Args"
            : "";
        if (!type.StartsWith(alias))
            continue;
        string owner = $"{sdk.Name}.{type[alias.Length..]}";
        Print("uses", owner, "", file);
        foreach (AssignmentExpressionSyntax member in creation.Initializer?.Expressions.OfType<AssignmentExpressionSyntax>() ?? [])
            Print("uses", owner, member.Left.ToString(), file);
    }
}

static IEnumerable<SyntaxNode> Parse(string dir)
{
    foreach (string path in Directory.EnumerateFiles(dir, "*.cs", SearchOption.AllDirectories))
    {
        SyntaxTree tree = CSharpSyntaxTree.ParseText(File.ReadAllText(path), path: path);
        foreach (Diagnostic error in tree.GetDiagnostics().Where(d => d.Severity == DiagnosticSeverity.Error))
            throw new InvalidDataException(error.ToString());
        yield return tree.GetRoot();
    }
}

static void Print(string verb, string owner, string member, string detail) => Console.WriteLine($"{verb}\t{owner}\t{member}\t{detail}");
