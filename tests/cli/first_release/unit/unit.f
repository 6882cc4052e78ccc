unit.v
