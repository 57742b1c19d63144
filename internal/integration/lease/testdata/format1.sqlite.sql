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
INSERT INTO snowkey_lease_namespaces VALUES ('default', 'epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12', 0, 1021);
INSERT INTO snowkey_lease_nodes VALUES ('default', 449, 'web-1', '', 2, 1735689600000, 31622400000);

INSERT INTO snowkey_lease_namespaces VALUES ('orders', 'epoch=2014-09-01,tick=10ms,time=39,seq=8,node=16', 10, 12);

INSERT INTO snowkey_lease_nodes VALUES
  ('orders', 10, 'held-until-2100', 'QX4NZP2TBLK7WMD3RJ6HFYVCAE', 9, 4102444800000, 32615880000),
  ('orders', 11, 'marked-until-2100', '', 4, 1735689600000, 269291520000),
  ('orders', 12, 'crashed', 'H5TC2LWYB7MKRX3DZQ6NPVJFGA', 7, 1735689600000, 32616000000);
