# What CPython's symtable says of a program's names, in the form that scopes.test.ts compares.
import ast
import json
import symtable
import sys
import zipfile


def library_sources():
    """Every twelfth file of the standard library."""
    with zipfile.ZipFile(next(path for path in sys.path if path.endswith('.zip'))) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith('.py') and 'encodings/' not in name)
        return json.dumps([archive.read(name).decode() for name in names[::12]])


class AsGenerators(ast.NodeTransformer):
    """symtable merges a comprehension into the scope around it, but keeps a generator expression apart."""

    def visit_ListComp(self, node):
        self.generic_visit(node)
        item = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        return ast.GeneratorExp(item, node.generators)

    visit_SetComp = visit_DictComp = visit_ListComp


def symbols_of(source):
    rows = []

    def visit(table, parents, row, owner):
        if table.get_type() in ('annotation', 'type alias', 'type variable'):
            return
        if table.get_type() != 'type parameters' and table.get_name() != 'genexpr':
            owner, row = table, set()
            rows.append((table.get_name().replace('top', 'module') if not parents else table.get_name(), row))
        for symbol in table.get_symbols():
            name = symbol.get_name()
            is_used = symbol.is_referenced() or symbol.is_assigned() or symbol.is_imported() or symbol.is_parameter()
            if not is_used or name.startswith('.') or name in HIDDEN or (symbol.is_local() and table is not owner):
                continue
            outer = [
                each for each in parents if each.get_type() in ('function', 'type parameters') and binds(each, name)
            ]
            home = outer[-1] if symbol.is_free() and outer else None
            if home and (
                home.get_type() == 'type parameters'
                or (home.get_name() == 'genexpr' and owner not in [table, *parents[parents.index(home) :]])
            ):
                continue
            is_own = owner.get_type() == 'module' or home is owner or (table is owner and symbol.is_local())
            is_own = is_own or (owner.get_type() == 'class' and binds(owner, name))
            row.add(f'{name} {"own" if is_own else "free" if symbol.is_free() else "global"}')
        for child in table.get_children():
            visit(child, [*parents, table], row, owner)

    visit(symtable.symtable(ast.unparse(AsGenerators().visit(ast.parse(source))), 'program', 'exec'), [], None, None)
    return json.dumps(sorted(', '.join([name, *sorted(row)]) for name, row in rows))


def binds(table, name):
    return (
        name in table.get_identifiers()
        and table.lookup(name).is_local()
        and not table.lookup(name).is_declared_global()
    )


HIDDEN = ('__class__', '__classdict__', '__conditional_annotations__', '__type_params__')
