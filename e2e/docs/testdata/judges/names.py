"""Prints the names that a Python SDK declares and that programs use: names.py SDK PROGRAMS."""

import ast
import sys
from pathlib import Path


def declare(owner: str, member: str, annotation: ast.expr | None) -> None:
    print("declares", owner, member, ast.unparse(annotation) if annotation else "", sep="\t")


def read_sdk(path: Path, package: str) -> None:
    for node in ast.parse(path.read_text(), path).body:
        if not isinstance(node, ast.ClassDef):
            continue
        owner = f"{package}.{node.name}"
        declare(owner, "", None)
        for item in node.body:
            if isinstance(item, ast.Assign) and isinstance(item.targets[0], ast.Name):
                declare(owner, item.targets[0].id, None)
            elif isinstance(item, ast.FunctionDef) and item.name == "__init__":
                for arg in item.args.args + item.args.kwonlyargs:
                    declare(owner, arg.arg, arg.annotation)
            elif isinstance(item, ast.FunctionDef):
                declare(owner, item.name, item.returns)


def read_program(path: Path) -> None:
    tree = ast.parse(path.read_text(), path)
    compile(tree, path, "exec")
    aliases = {a.asname: a.name for node in tree.body if isinstance(node, ast.Import) for a in node.names if a.asname}
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call):
            continue
        alias, _, rest = ast.unparse(call.func).partition(".")
        if alias in aliases:
            for member in ["", *(keyword.arg for keyword in call.keywords)]:
                print("uses", f"{aliases[alias]}.{rest}", member, path.name, sep="\t")


sdk, programs = Path(sys.argv[1]), Path(sys.argv[2])
for file in sdk.rglob("*.py"):
    read_sdk(file, ".".join(file.parent.relative_to(sdk).parts))
for file in programs.glob("*.py"):
    read_program(file)
