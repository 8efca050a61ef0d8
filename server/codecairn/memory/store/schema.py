"""The memory database's tables. Never edit a released migration: append another."""

from codecairn.base.fulltext import TOKENIZER

MIGRATIONS = (
    f"""
    -- Every version of every record, and every move, as JSON. Rows are only ever added.
    CREATE TABLE entries (seq INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, data BLOB NOT NULL);

    -- The version of each record that counts. `place` is its path, or else its root.
    CREATE TABLE records (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        entry INTEGER NOT NULL,
        kind TEXT NOT NULL,
        active INTEGER NOT NULL,
        topic TEXT NOT NULL,
        time REAL NOT NULL,
        place TEXT NOT NULL
    );
    CREATE INDEX records_by_time ON records (kind, active, time);
    CREATE INDEX records_by_topic ON records (kind, active, topic, time);
    CREATE VIRTUAL TABLE search USING fts5(names, act, path, content, tokenize="{TOKENIZER}");

    CREATE TABLE tracks (
        key TEXT PRIMARY KEY,
        data BLOB NOT NULL,
        changed INTEGER NOT NULL
    );
    CREATE INDEX tracks_by_change ON tracks (changed);
    CREATE TABLE anchored (
        anchor TEXT NOT NULL,
        kind TEXT NOT NULL,
        urgency INTEGER NOT NULL,
        time REAL NOT NULL,
        record INTEGER NOT NULL,
        PRIMARY KEY (anchor, kind, urgency, time DESC, record DESC)
    ) WITHOUT ROWID;
    CREATE INDEX anchored_by_record ON anchored (record);

    -- Digests of every definition seen so far, which tell a renamed one from an old look-alike.
    CREATE TABLE census (number INTEGER PRIMARY KEY, marks BLOB NOT NULL);

    CREATE TABLE calls (digest TEXT PRIMARY KEY, time REAL NOT NULL, ids TEXT NOT NULL);
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    INSERT INTO settings VALUES ('identity', lower(hex(randomblob(8))));
    """,
    # The tables stay, but a reader of version 1 would misread what they now hold: fingerprints of
    # syntax trees, and erasures, which delete a record's other entries and set `active` to -1.
    "",
)
