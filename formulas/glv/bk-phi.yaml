summary: The Buhler-Koblitz endomorphism (x, y) -> (zeta*x, y) on y^2 = x^5 + b, where zeta^5 = 1
source: Bos, Costello, Hisil and Lauter, Fast Cryptography in Genus 2, Eurocrypt 2013
inputs:
  P: [u1, u0, v1, v0]
outputs:
  R: [U1, U0, V1, V0]
constants: [zeta]
computes:
  curve: bk
  inputs: {P: affine}
  outputs: {R: affine phi(P)}
ops:
  U1: zeta*u1
  U0: zeta^2*u0
  V1: zeta^4*v1
  V0: v0
