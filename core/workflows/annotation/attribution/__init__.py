"""Working out who judged, so that one person is never two evaluators, nor two people one."""
