-- Snowkey's lease tables, format 1. Names are binary so that letter case counts.
CREATE TABLE IF NOT EXISTS snowkey_lease_namespaces (
  name       varbinary(255) NOT NULL PRIMARY KEY,
  layout     varbinary(255) NOT NULL,
  first_node int NOT NULL,
  last_node  int NOT NULL
) ENGINE=InnoDB;

CREATE TABLE IF NOT EXISTS snowkey_lease_nodes (
  namespace  varbinary(255) NOT NULL,
  node       int NOT NULL,
  holder     varbinary(255) NOT NULL,
  token      varbinary(64) NOT NULL,
  version    bigint NOT NULL,
  expires_ms bigint NOT NULL,
  mark       bigint NOT NULL,
  PRIMARY KEY (namespace, node)
) ENGINE=InnoDB;

CREATE TABLE IF NOT EXISTS snowkey_lease_format (version int NOT NULL PRIMARY KEY) ENGINE=InnoDB;

INSERT IGNORE INTO snowkey_lease_format (version) VALUES (1);
