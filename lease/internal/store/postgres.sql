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
