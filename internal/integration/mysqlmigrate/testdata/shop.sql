-- A shop with a little of everything. The tests put a type in place of {key}, and a function that
-- makes a key of that type from a name in place of {key of}.
CREATE TABLE countries (code char(2) PRIMARY KEY, name varchar(40) NOT NULL);

CREATE TABLE users (
  id {key} NOT NULL PRIMARY KEY COMMENT 'the user''s key',
  manager_id {key} NULL,
  country char(2) NULL,
  name varchar(80) NOT NULL,
  balance float NOT NULL DEFAULT 0,
  shout varchar(80) AS (UPPER(name)) VIRTUAL,
  created_at datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  updated_at timestamp(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),
  UNIQUE KEY (name),
  CONSTRAINT has_manager FOREIGN KEY (manager_id) REFERENCES users (id) ON DELETE SET NULL,
  FOREIGN KEY (country) REFERENCES countries (code) ON UPDATE CASCADE ON DELETE SET NULL,
  CONSTRAINT is_named CHECK (name <> '')
) COMMENT 'people';

CREATE TABLE orders (
  id {key} NOT NULL PRIMARY KEY,
  user_id {key} NOT NULL,
  name varchar(80) NOT NULL,
  details json NULL,
  created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  UNIQUE KEY (user_id, name),
  FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE ON UPDATE CASCADE
);

CREATE TABLE watchers (
  user_id {key} NOT NULL,
  order_id {key} NOT NULL,
  n int NOT NULL DEFAULT 0,
  PRIMARY KEY (user_id, order_id),
  FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE ON UPDATE CASCADE,
  FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE ON UPDATE CASCADE
);

CREATE TABLE events (
  n bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
  subject {key} NULL,
  name varchar(80) NOT NULL
);

INSERT INTO countries VALUES ('nz', 'New Zealand'), ('pe', 'Peru');

INSERT INTO users (id, manager_id, country, name, balance, created_at, updated_at) VALUES
  ({key of 'ada'}, NULL, 'nz', 'ada', 0.1, '2025-03-01', '2025-03-02'),
  ({key of 'bob'}, {key of 'ada'}, 'pe', 'bob', 1234567.5, '2025-01-01', '2025-01-02'),
  ({key of 'cy'}, {key of 'bob'}, NULL, 'cy', 0, '2025-02-01', '2025-02-02');

INSERT INTO orders (id, user_id, name, details, created_at) VALUES
  ({key of 'tea'}, {key of 'ada'}, 'tea', '{"cups": 2}', '2025-04-01'),
  ({key of 'jam'}, {key of 'bob'}, 'jam', NULL, '2025-01-15');

INSERT INTO watchers VALUES ({key of 'cy'}, {key of 'tea'}, 1), ({key of 'ada'}, {key of 'jam'}, 2);

INSERT INTO events (subject, name) VALUES ({key of 'ada'}, 'joined'), ({key of 'tea'}, 'ordered'), (NULL, 'opened');
