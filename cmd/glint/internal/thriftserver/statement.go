package thriftserver

import (
	"context"
	"encoding/hex"
	"errors"
	"math"
	"time"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

const tooMany sqlerr.Condition = "TOO_MANY_HANDLES"

// longPoll is how long a call for a statement's state waits for it to be ready. Hive's
// driver asks again at once, and cannot cancel while it waits.
const longPoll = 100 * time.Millisecond

func (c *connection) operation(h *hs2.TOperationHandle) (*operation, error) {
	if op := c.operations[handle(h.OperationId.GUID)]; op != nil {
		return op, nil
	}
	return nil, sqlerr.New("INVALID_HANDLE.OPERATION_NOT_FOUND", "This connection has no such statement.")
}

// submit starts an operation. If it is to wait, it returns a handle only for one that has not failed.
func (c *connection) submit(ctx context.Context, s *session, kind hs2.TOperationType, r request, wait bool) (*hs2.TOperationHandle, error) {
	if c.isDraining() {
		return nil, sqlerr.New("SERVER_SHUTTING_DOWN", "The server is shutting down, and takes no new statements. Connect again later.")
	}
	if len(c.operations) == mostOperations {
		return nil, sqlerr.New(tooMany, "A connection can have %d open statements. Close one.", mostOperations)
	}
	op := s.start(ctx, r, c.ResultTimeout)
	if wait {
		<-op.ready
		if err := op.failure(); err != nil {
			return nil, err
		}
	}
	id, identifier := newHandle()
	c.operations[id] = op
	return &hs2.TOperationHandle{OperationId: identifier, OperationType: kind, HasResultSet: true}, nil
}

func (c *connection) ExecuteStatement(ctx context.Context, req *hs2.TExecuteStatementReq) (*hs2.TExecuteStatementResp, error) {
	started, err := c.execute(ctx, req)
	return &hs2.TExecuteStatementResp{Status: statusOf(err), OperationHandle: started}, nil
}

func (c *connection) execute(ctx context.Context, req *hs2.TExecuteStatementReq) (*hs2.TOperationHandle, error) {
	s, err := c.session(req.SessionHandle)
	if err != nil {
		return nil, err
	}
	for key, value := range req.ConfOverlay {
		if err := config.CheckHonoured(key, value); err != nil {
			return nil, err
		}
		if _, hasEffect := config.Defaults().Lookup(key); hasEffect {
			return nil, sqlerr.New(sqlerr.Unsupported, "A statement cannot have its own `%s`. Use SET.", key)
		}
	}
	return c.submit(ctx, s, hs2.TOperationType_EXECUTE_STATEMENT, request{
		text: req.Statement, timeout: time.Duration(min(req.QueryTimeout, math.MaxInt32)) * time.Second,
		plan: func(ctx context.Context) (logical.Plan, error) { return s.plan(ctx, req.Statement) },
	}, !req.RunAsync)
}

// plan returns a query's plan. It runs a command, and returns the plan of its result or nil.
func (s *session) plan(ctx context.Context, text string) (logical.Plan, error) {
	text, err := s.Substitute(text, nil) // The server's environment is not for its clients.
	if err != nil {
		return nil, err
	}
	plan, err := s.ParseSQL(text, s.ParserOptions())
	command, ok := plan.(*logical.Command)
	if !ok {
		return plan, err
	}
	result, err := s.RunStatement(ctx, command.Statement)
	if err != nil || len(result.Schema()) == 0 {
		return nil, err
	}
	return logical.NewScan(command.String(), result), nil
}

func (c *connection) GetOperationStatus(_ context.Context, req *hs2.TGetOperationStatusReq) (*hs2.TGetOperationStatusResp, error) {
	op, err := c.operation(req.OperationHandle)
	if err != nil {
		return &hs2.TGetOperationStatusResp{Status: statusOf(err)}, nil
	}
	resp := &hs2.TGetOperationStatusResp{Status: statusOf(nil), OperationState: new(hs2.TOperationState_RUNNING_STATE), HasResultSet: new(true)}
	select {
	case <-op.ready:
		err := op.failure()
		outcome := statusOf(err)
		resp.OperationState = new(stateAfter(err))
		resp.SqlState, resp.ErrorCode, resp.ErrorMessage = outcome.SqlState, outcome.ErrorCode, outcome.ErrorMessage
	case <-time.After(longPoll):
	}
	return resp, nil
}

func stateAfter(err error) hs2.TOperationState {
	switch {
	case err == nil:
		return hs2.TOperationState_FINISHED_STATE
	case errors.Is(err, engine.Cancelled):
		return hs2.TOperationState_CANCELED_STATE
	case errors.Is(err, engine.TimedOut):
		return hs2.TOperationState_TIMEDOUT_STATE
	default:
		return hs2.TOperationState_ERROR_STATE
	}
}

func (c *connection) CancelOperation(_ context.Context, req *hs2.TCancelOperationReq) (*hs2.TCancelOperationResp, error) {
	op, err := c.operation(req.OperationHandle)
	if err == nil {
		op.close(errCancelled)
	}
	return &hs2.TCancelOperationResp{Status: statusOf(err)}, nil
}

func (c *connection) CloseOperation(_ context.Context, req *hs2.TCloseOperationReq) (*hs2.TCloseOperationResp, error) {
	op, err := c.operation(req.OperationHandle)
	if err == nil {
		op.close(errCancelled)
		delete(c.operations, handle(req.OperationHandle.OperationId.GUID))
	}
	return &hs2.TCloseOperationResp{Status: statusOf(err)}, nil
}

func (*connection) GetQueryId(_ context.Context, req *hs2.TGetQueryIdReq) (*hs2.TGetQueryIdResp, error) {
	return &hs2.TGetQueryIdResp{QueryId: hex.EncodeToString(req.OperationHandle.OperationId.GUID)}, nil
}

func (c *connection) GetResultSetMetadata(_ context.Context, req *hs2.TGetResultSetMetadataReq) (*hs2.TGetResultSetMetadataResp, error) {
	op, err := c.operation(req.OperationHandle)
	if err == nil {
		<-op.ready
		err = op.failure()
	}
	if err != nil {
		return &hs2.TGetResultSetMetadataResp{Status: statusOf(err)}, nil
	}
	return &hs2.TGetResultSetMetadataResp{Status: statusOf(nil), Schema: describe(op.schema)}, nil
}

func (c *connection) FetchResults(_ context.Context, req *hs2.TFetchResultsReq) (*hs2.TFetchResultsResp, error) {
	rows, more, err := c.fetch(req)
	return &hs2.TFetchResultsResp{Status: statusOf(err), Results: rows, HasMoreRows: &more}, nil
}

func (c *connection) fetch(req *hs2.TFetchResultsReq) (_ *hs2.TRowSet, more bool, err error) {
	const fetchLog = 1
	op, err := c.operation(req.OperationHandle)
	switch {
	case err != nil:
		return nil, false, err
	case req.FetchType == fetchLog: // Statements write no log.
		return encode(columnar.NewBatchBuilder([]*columnar.Type{columnar.String}).Finish(), 0, nil), false, nil
	case req.Orientation != hs2.TFetchOrientation_FETCH_NEXT && (req.Orientation != hs2.TFetchOrientation_FETCH_FIRST || op.fetched > 0):
		return nil, false, sqlerr.New(sqlerr.Unsupported, "Results stream, so they can be read only forwards and once.")
	}
	offset, wanted := op.fetched, req.MaxRows
	if wanted <= 0 { // An empty page would look like the end.
		wanted = math.MaxInt64
	}
	page, more, err := op.fetch(wanted)
	if err != nil {
		return nil, false, err
	}
	return encode(page, offset, op.zone), more, nil
}
