-- Snowkey's lease tables, format 1.
CREATE TABLE IF NOT EXISTS snowkey_lease_namespaces (
  name       TEXT NOT NULL PRIMARY KEY,
  layout     TEXT NOT NULL,
  first_node INTEGER NOT NULL,
  last_node  INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS snowkey_lease_nodes (
  namespace  TEXT NOT NULL,
  node       INTEGER NOT NULL,
  holder     TEXT NOT NULL,
  token      TEXT NOT NULL,
  version    INTEGER NOT NULL,
  expires_ms INTEGER NOT NULL,
  mark       INTEGER NOT NULL,
  PRIMARY KEY (namespace, node)
);

CREATE TABLE IF NOT EXISTS snowkey_lease_format (version INTEGER PRIMARY KEY);

INSERT OR IGNORE INTO snowkey_lease_format (version) VALUES (1);
