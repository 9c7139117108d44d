"""How far evaluators agree, and whether a model could replace one."""
