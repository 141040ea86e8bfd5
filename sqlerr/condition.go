package sqlerr

// A Condition names a kind of error. It is itself an error, so that it can be
// the target of errors.Is. Any of Spark's names converts to one.
type Condition string

func (c Condition) Error() string { return "[" + string(c) + "]" }

// Mistakes in a query or a call, found before any row is read.
const (
	AmbiguousReference  Condition = "AMBIGUOUS_REFERENCE"
	ColumnAlreadyExists Condition = "COLUMN_ALREADY_EXISTS"
	DatatypeMismatch    Condition = "DATATYPE_MISMATCH"
	InvalidOptions      Condition = "INVALID_OPTIONS"
	InvalidParameter    Condition = "INVALID_PARAMETER_VALUE"
	InvalidSetting      Condition = "INVALID_CONF_VALUE"
	ParseSyntax         Condition = "PARSE_SYNTAX_ERROR"
	UnresolvedColumn    Condition = "UNRESOLVED_COLUMN"
	UnresolvedRoutine   Condition = "UNRESOLVED_ROUTINE"
	Unsupported         Condition = "UNSUPPORTED_FEATURE"
	WrongNumArgs        Condition = "WRONG_NUM_ARGS"
)

// Values that cannot be computed or converted.
const (
	ArithmeticOverflow Condition = "ARITHMETIC_OVERFLOW"
	CastInvalidInput   Condition = "CAST_INVALID_INPUT"
	CastOverflow       Condition = "CAST_OVERFLOW"
	DivideByZero       Condition = "DIVIDE_BY_ZERO"
	FunctionFailed     Condition = "FAILED_EXECUTE_UDF"        // a Go function's error or panic
	UnexpectedNull     Condition = "NOT_NULL_ASSERT_VIOLATION" // for a Go type that cannot hold one
)

// The state of files and tables.
const (
	CannotInferSchema     Condition = "UNABLE_TO_INFER_SCHEMA"
	ConcurrentWrite       Condition = "CONCURRENT_WRITE"
	DatabaseAlreadyExists Condition = "SCHEMA_ALREADY_EXISTS"
	DatabaseNotFound      Condition = "SCHEMA_NOT_FOUND"
	FailedReadFile        Condition = "FAILED_READ_FILE"
	MalformedRecord       Condition = "MALFORMED_RECORD_IN_PARSING"
	PathAlreadyExists     Condition = "PATH_ALREADY_EXISTS"
	PathNotFound          Condition = "PATH_NOT_FOUND"
	TableAlreadyExists    Condition = "TABLE_OR_VIEW_ALREADY_EXISTS"
	TableNotFound         Condition = "TABLE_OR_VIEW_NOT_FOUND"
	TempViewAlreadyExists Condition = "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS"
	WriteFailed           Condition = "TASK_WRITE_FAILED"
)

// Failures of the session.
const (
	Internal      Condition = "INTERNAL_ERROR"
	OutOfMemory   Condition = "UNABLE_TO_ACQUIRE_MEMORY"
	SessionClosed Condition = "INVALID_HANDLE.SESSION_CLOSED"
	SpillFailed   Condition = "SPILL_FAILED" // a spill file cannot be created, written or read back whole
)
