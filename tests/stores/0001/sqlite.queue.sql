BEGIN TRANSACTION;
CREATE TABLE actions (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	kind TEXT NOT NULL, 
	state TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	reason TEXT, 
	comment_id BIGINT, 
	detail TEXT NOT NULL, 
	PRIMARY KEY (repository_id, number, kind), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE entries (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	revision BIGINT NOT NULL, 
	recipe TEXT NOT NULL, 
	entry BLOB NOT NULL, 
	PRIMARY KEY (repository_id, number), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE jobs (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	payload TEXT NOT NULL, 
	repository_id BIGINT, 
	subject TEXT, 
	delivery TEXT, 
	state TEXT NOT NULL, 
	queued_at DATETIME NOT NULL, 
	due_at DATETIME NOT NULL, 
	lease TEXT, 
	failures INTEGER NOT NULL, 
	deaths INTEGER NOT NULL, 
	error TEXT, 
	PRIMARY KEY (id), 
	UNIQUE ("key")
);
INSERT INTO "jobs" VALUES(1,'1#6 opened','issue','null',1,'1#6','54b7ed23-e357-4c8d-a4a3-2b62db4ac8c8','done','2027-01-02 15:05:42.307608','2027-01-02 15:05:44.649192',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(2,'1 catch-up','catch-up','null',1,NULL,NULL,'done','2027-01-02 15:05:42.673988','2027-01-02 15:05:44.503700',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(3,'1#6 catch-up c0f177c2f3c93fe0','issue','null',1,'1#6','catch-up c0f177c2f3c93fe0','done','2027-01-02 15:05:42.678772','2027-01-02 15:05:44.638674',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(4,'1#6 comment 4294967296','issue','null',1,'1#6','09a3b3ed-63a5-4a78-80f1-14edd9004a61','done','2027-01-02 15:05:44.653744','2027-01-02 15:05:44.666268',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(5,'1#7 opened','issue','null',1,'1#7','43cbd672-fdb0-4409-80e4-74ae97b63a5d','done','2027-01-02 15:05:44.655126','2027-01-02 15:05:44.743529',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(6,'1#7 comment 4294967297','issue','null',1,'1#7','de1f5898-f245-48d1-8a19-1663a2c48358','done','2027-01-02 15:05:44.746093','2027-01-02 15:05:44.757741',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(7,'1#6 8b8d2179-f012-4504-8877-94be2b315aa9','issue','null',1,'1#6','8b8d2179-f012-4504-8877-94be2b315aa9','done','2027-01-02 15:05:44.747251','2027-01-02 15:05:44.768810',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(8,'1#7 916f01c8-17e6-4637-911d-673c78e85af9','issue','null',1,'1#7','916f01c8-17e6-4637-911d-673c78e85af9','done','2027-01-02 15:05:44.748261','2027-01-02 15:05:44.777632',NULL,0,0,NULL);
INSERT INTO "jobs" VALUES(9,'1#8 opened','issue','{"repository":{"id":1,"name":"acme/widgets","private":false,"installation_id":null,"at":"2027-01-02T15:05:44.784107Z","archived":false},"number":8,"opened_at":"2027-01-02T15:05:44Z"}',1,'1#8','23492760-c641-4757-8923-97e6f0f43b25','waiting','2027-01-02 15:05:44.784107','2027-01-02 15:05:44.784107',NULL,0,0,NULL);
CREATE TABLE notes (
	repository_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (repository_id, name), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE repositories (
	id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	private BOOLEAN NOT NULL, 
	installation_id BIGINT, 
	installed_at DATETIME, 
	saved_at DATETIME NOT NULL, 
	revision BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE threads (
	repository_id BIGINT NOT NULL, 
	number BIGINT NOT NULL, 
	revision BIGINT NOT NULL, 
	read_at DATETIME NOT NULL, 
	state TEXT NOT NULL, 
	document TEXT, 
	PRIMARY KEY (repository_id, number), 
	FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	alive_until DATETIME NOT NULL, 
	PRIMARY KEY (name)
);
CREATE INDEX threads_by_revision ON threads (repository_id, revision, number, state);
CREATE UNIQUE INDEX one_running_job_a_subject ON jobs (subject) WHERE state = 'running';
CREATE INDEX jobs_by_time ON jobs (state, due_at);
COMMIT;
