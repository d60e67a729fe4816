"""The proof. It reads a proof file and assembled objects, and imports none of the passes.

Half one (`claims`, with `words`, `algebra` and `meaning`) shows that a word program computes the
formula. Half two (`machine`, with `objects` and `terms`) shows that the object computes the word
program. Everything in the proof file but the prime, the contract and the formula is only a hint.
"""
