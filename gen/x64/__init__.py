"""Instructions, CPU models, scheduling, register allocation and printing."""
