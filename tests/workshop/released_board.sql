-- A dump of a board.db that fermi-edu 0.1.0 wrote. The participants are invented.
PRAGMA application_id = 1178944079;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE checks (
    person TEXT REFERENCES people ON DELETE CASCADE, notebook TEXT, question TEXT,
    passed INTEGER NOT NULL, mistake TEXT, at REAL NOT NULL,
    PRIMARY KEY (person, notebook, question)
);
INSERT INTO "checks" VALUES('bc1d4f3d2cb6f8752a1425b7adce0167','00-welcome','minutes_in_a_day',1,NULL,1.79890482274696516988e+09);
INSERT INTO "checks" VALUES('bc1d4f3d2cb6f8752a1425b7adce0167','00-welcome','one_of_each',1,NULL,1.7989048227477445602e+09);
INSERT INTO "checks" VALUES('748f90eddc5f71a7c8b8cedd03a60b32','00-welcome','one_of_each',0,'outcomes-taken-as-equal',1.79890482274839544297e+09);
CREATE TABLE intervals (
    person TEXT REFERENCES people ON DELETE CASCADE, round INTEGER REFERENCES rounds,
    low REAL NOT NULL, high REAL NOT NULL,
    PRIMARY KEY (person, round)
);
INSERT INTO "intervals" VALUES('bc1d4f3d2cb6f8752a1425b7adce0167',1,100.0,1000.0);
INSERT INTO "intervals" VALUES('54c954e607704b567a30bd94a1c7766c',1,4.99,49.9);
INSERT INTO "intervals" VALUES('54c954e607704b567a30bd94a1c7766c',2,20.0,200.0);
CREATE TABLE people (key TEXT PRIMARY KEY, name TEXT NOT NULL, in_notebook INTEGER NOT NULL);
INSERT INTO "people" VALUES('bc1d4f3d2cb6f8752a1425b7adce0167','Ada (invented)',1);
INSERT INTO "people" VALUES('748f90eddc5f71a7c8b8cedd03a60b32','',1);
INSERT INTO "people" VALUES('54c954e607704b567a30bd94a1c7766c','Zoë (invented)',0);
CREATE TABLE room (code TEXT NOT NULL, token TEXT NOT NULL);
INSERT INTO "room" VALUES('NBGNN','5ce81c7d10f03eac81381372350808fa');
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, question TEXT NOT NULL, unit TEXT NOT NULL, truth REAL, revealed INTEGER NOT NULL
);
INSERT INTO "rounds" VALUES(1,'How long does light take to travel from the Sun to the Earth?','seconds',4.99004783836156434522e+02,1);
INSERT INTO "rounds" VALUES(2,'How many chairs are in this room?','chairs',NULL,0);
COMMIT;
