"""curvesmith compiles curve formulas to proved, constant-time x86-64 assembly."""
