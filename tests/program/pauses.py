"""Rewriting a program so that play is cut at random places in it, which must change nothing."""

import ast

PAUSE = """
def pause(value=None):
    cp.choose([0], knowing={})
    return value
"""
WRAPPED = (ast.Name, ast.Call, ast.Subscript, ast.BinOp, ast.Compare, ast.Constant)


class _Pausing(ast.NodeTransformer):
    def __init__(self, random, often):
        self.random, self.often = random, often

    def generic_visit(self, node):
        if isinstance(node, ast.pattern | ast.JoinedStr | ast.ClassDef | ast.Lambda | ast.arguments):
            return node
        node = super().generic_visit(node)
        if isinstance(node, ast.stmt) and self.random.random() < 4 * self.often:
            return [ast.parse("pause()").body[0], node]
        is_read = isinstance(node, WRAPPED) and not isinstance(
            getattr(node, "ctx", None), ast.Store | ast.Del
        )
        if is_read and self.random.random() < self.often:
            return ast.Call(ast.Name("pause", ast.Load()), [node], [])
        return node


def with_pauses(random, often=0.1):
    """Gives a function from source to source. It changes `play`, and the helpers that yield or search."""

    def rewrite(source):
        tree = ast.parse(source)
        for node in tree.body:
            if getattr(node, "name", "") in ("play", "evens", "first_over", "noting"):
                _Pausing(random, often).generic_visit(node)
        return f"{ast.unparse(ast.fix_missing_locations(tree))}\n{PAUSE}"

    return rewrite


def first(decision):
    return decision.options[0]
