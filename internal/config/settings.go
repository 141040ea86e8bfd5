package config

import (
	"math"
	"os"
	"runtime"
	"strings"
)

// Automatic is the value of a number that was left for the engine to choose.
const Automatic = math.MinInt32

// Settings of execution.
var (
	Threads = declare("glint.threads", auto, autoOr(automatic[int], integer(1, 4096)),
		"Workers that one query runs at a time. `auto` is GOMAXPROCS, but at most one for every 32 MiB of the memory limit.")
	BatchRows = declare("glint.batch.rows", "8192", integer(1, 1<<16),
		"Most rows in one batch.")
	RememberInference = declare("glint.inference.remember", "true", boolean,
		"Whether a Parquet file's footer, and what was inferred from a CSV, JSON or Excel file, serve later queries while the file is unchanged.")
	OptimizerEnabled = declare("glint.optimizer.enabled", "true", boolean,
		"Whether the optimizer runs the rules that only make a query faster.")
	RuntimeFilters = declare("glint.optimizer.runtimeFilters", "true", boolean,
		"Whether a join's keys and a top-k's cutoff filter the scans beneath them.")
	HashAggregation = declare("glint.aggregate.hash", "true", boolean,
		"Whether groups are found by hashing. If false, they are found by sorting.")
	BroadcastThreshold = declare("spark.sql.autoBroadcastJoinThreshold", auto, autoOr(automatic[int64], bytesOrOff),
		"Largest estimated join side that is built into one shared table. `auto` is a quarter of the memory limit; -1 turns it off.")
)

// Settings of the language.
var (
	TimeZone = declare("spark.sql.session.timeZone", "UTC", zone,
		"Time zone of timestamps: a region such as `Europe/Paris`, or an offset such as `+08:00`.")
	DoubleQuotedIdentifiers = declare("spark.sql.ansi.doubleQuotedIdentifiers", "false", boolean,
		"Whether text in double quotes is an identifier rather than a string.")
	RecursionLevels = declare("spark.sql.cteRecursionLevelLimit", "100", integer(1, math.MaxInt32),
		"Most rounds of a recursive common table expression.")
	SubstituteVariables = declare("spark.sql.variable.substitute", "true", boolean,
		"Whether the command and the server replace `${name}` in a statement with the variable or setting of that name.")
	BinaryOutputStyle = declare("spark.sql.binaryOutputStyle", auto,
		autoOr(func() string { return "" }, oneOf("utf-8", "basic", "base64", "hex", "hex_discrete")),
		"How `Show`, the command and `to_csv` print a binary: `UTF-8`, `BASIC`, `BASE64`, `HEX` or `HEX_DISCRETE`. `auto` leaves it to each.")
	_ = declare("spark.sql.ansi.enabled", "true", oneOf("true"),
		"Glint runs only in ANSI mode.")
	_ = declare("spark.sql.caseSensitive", "false", oneOf("false"),
		"Names always match whatever their case.")
)

// Settings of the catalog.
var (
	WarehouseDir = declare("spark.sql.warehouse.dir", "spark-warehouse", text,
		"Folder of the warehouse. SQL cannot change it.")
	CatalogURI = declare("glint.catalog.uri", "none", text,
		"Catalog to use instead of the warehouse: a URI whose scheme an import or `frame.Catalog` has registered. SQL cannot change it.")
	CatalogWarehouse = declare("glint.catalog.warehouse", "none", text,
		"Warehouse to ask an Iceberg REST catalog for. SQL cannot change it.")
	CatalogToken = declare("glint.catalog.token", "none", text,
		"Bearer token for an Iceberg REST catalog. SQL cannot change it.")
	CatalogCredential = declare("glint.catalog.credential", "none", text,
		"OAuth 2 client that gets tokens for an Iceberg REST catalog: `id:secret`. SQL cannot change it.")
	CatalogScope = declare("glint.catalog.scope", "catalog", text,
		"Scope that the client asks for. SQL cannot change it.")
	CatalogOAuthURI = declare("glint.catalog.oauthUri", "none", text,
		"Where the client asks, if not at the catalog's own `v1/oauth/tokens`. SQL cannot change it.")
	MetastoreURIs = declare("hive.metastore.uris", "none", text,
		"Hive metastores to read instead of the warehouse: `thrift://host:9083`, with commas between. SQL cannot change it.")
	HadoopMetastoreURIs = declare("spark.hadoop.hive.metastore.uris", "none", text,
		"Another name for `hive.metastore.uris`.")
	PartitionOverwriteMode = declare("spark.sql.sources.partitionOverwriteMode", "static", oneOf("static", "dynamic"),
		"Whether an overwrite replaces all the partitions that it names (`static`) or only those that get rows (`dynamic`).")
)

// StatementTimeout is Spark's setting for its server, which here applies to every session.
var StatementTimeout = declare("spark.sql.thriftServer.queryTimeout", "0", duration,
	"Longest that a statement or an action may take, such as `90s` or `10m`. A bare number is in seconds, and 0 is no limit.")

// RemoteAccept is the setting of remote sessions.
var RemoteAccept = declare("glint.remote.accept", "none", text,
	"Ways in which a remote session may answer as Spark does, and not be refused: their names with commas between, or `all`.")

// Settings of memory and the shuffle.
var (
	MemoryLimit = declare("glint.memory.limit", "60%", bytesOrShare,
		"Memory that a session's queries share: a size such as `512m`, or a share of the container's or machine's memory. Sessions that do not set it share one limit.")
	SpillDir = declare("glint.spill.dir", auto, autoOr(os.TempDir, text),
		"Folder for spill files. `auto` is the system's temporary folder.")
	SpillThreshold = declare("glint.spill.threshold", auto, autoOr(func() int64 { return math.MaxInt64 }, bytesIn(1)),
		"Size past which an operator's state spills even though memory is free, for testing. `auto` spills only under pressure.")
	ShufflePartitions = declare("spark.sql.shuffle.partitions", auto, autoOr(automatic[int], integer(1, math.MaxInt32)),
		"Partitions of a shuffle, of which at most 10,000 are used. `auto` adapts to the data.")
	BypassMergeThreshold = declare("spark.shuffle.sort.bypassMergeThreshold", "200", integer(0, math.MaxInt32),
		"Most partitions for which a shuffle keeps one buffer per partition.")
	CompressionCodec = declare("spark.io.compression.codec", "lz4", oneOf("lz4", "snappy", "zstd", "none"),
		"Compression of spill files: `lz4`, `snappy`, `zstd` or `none`.")
	AlwaysCompress = declare("glint.spill.alwaysCompress", "false", boolean,
		"Whether spills are compressed even while the disk is faster than the codec. It saves disk space.")
	MaxSizeInFlight = declare("spark.reducer.maxSizeInFlight", "48m", bytesIn(1<<20),
		"Most bytes that a reader of spill files fetches ahead. A bare number is in MiB.")
)

// withThreadsFitted chooses the threads of a snapshot that is still being made, unless the user has.
// Every worker holds file pages and open blocks that cannot spill, so a small limit allows only a few.
func (s *Settings) withThreadsFitted() *Settings {
	const bytesPerThread = 32 << 20
	if _, isSet := s.texts[Threads.key]; !isSet || strings.EqualFold(strings.TrimSpace(s.texts[Threads.key]), auto) {
		s.values[Threads.index] = int(max(1, min(int64(runtime.GOMAXPROCS(0)), MemoryLimit.Get(s)/bytesPerThread)))
	}
	return s
}

// BroadcastBytes returns the broadcast threshold in force: negative when broadcasting is off.
func BroadcastBytes(s *Settings) int64 {
	if threshold := BroadcastThreshold.Get(s); threshold != Automatic {
		return threshold
	}
	return MemoryLimit.Get(s) / 4
}
