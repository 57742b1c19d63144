-- Snowkey's lease tables, format 1.
DO $$ BEGIN
  -- CREATE SCHEMA IF NOT EXISTS would need the privilege even when it does nothing.
  IF pg_catalog.to_regnamespace('snowkey') IS NULL THEN CREATE SCHEMA snowkey; END IF;
END $$;

CREATE TABLE IF NOT EXISTS snowkey.lease_namespaces (
  name       text PRIMARY KEY,
  layout     text NOT NULL,
  first_node integer NOT NULL,
  last_node  integer NOT NULL
);

CREATE TABLE IF NOT EXISTS snowkey.lease_nodes (
  namespace  text NOT NULL,
  node       integer NOT NULL,
  holder     text NOT NULL,
  token      text NOT NULL,
  version    bigint NOT NULL,
  expires_ms bigint NOT NULL,
  mark       bigint NOT NULL,
  PRIMARY KEY (namespace, node)
);

CREATE TABLE IF NOT EXISTS snowkey.lease_format (version integer PRIMARY KEY);

INSERT INTO snowkey.lease_format (version) VALUES (1) ON CONFLICT DO NOTHING;

INSERT INTO snowkey.lease_namespaces VALUES ('default', 'epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12', 0, 1021);

INSERT INTO snowkey.lease_nodes VALUES ('default', 449, 'web-1', '', 2, 1735689600000, 31622400000);

INSERT INTO snowkey.lease_namespaces VALUES ('orders', 'epoch=2014-09-01,tick=10ms,time=39,seq=8,node=16', 10, 12);

INSERT INTO snowkey.lease_nodes VALUES
  ('orders', 10, 'held-until-2100', 'QX4NZP2TBLK7WMD3RJ6HFYVCAE', 9, 4102444800000, 32615880000),
  ('orders', 11, 'marked-until-2100', '', 4, 1735689600000, 269291520000),
  ('orders', 12, 'crashed', 'H5TC2LWYB7MKRX3DZQ6NPVJFGA', 7, 1735689600000, 32616000000);
