package client

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// An operation is one run of a plan.
type operation struct {
	*Client
	id           string
	lastResponse *string
	// ended is whether the server has said that the plan is done, or has failed.
	ended bool
}

// Execute runs a plan and passes each response to visit. It returns nil only after the server has said that the
// result is whole. If it returns earlier, the plan is interrupted.
func (c *Client) Execute(ctx context.Context, plan *pb.Plan, visit func(*pb.ExecuteResponse) error) error {
	o := &operation{Client: c, id: uuid.NewString()}
	defer c.farewells.Go(o.release)
	// Only a result that can be reattached to has its end marked. The server cuts it into several streams.
	err := o.follow(ctx, "ExecutePlan", &pb.ExecuteRequest{
		Session: c.session, User: c.user, ServerSession: c.serverSession, Operation: o.id, Plan: plan,
		Options: []*pb.ExecuteRequest_Option{{Reattach: &pb.ExecuteRequest_Reattach{Enabled: true}}},
	}, visit)
	for err == nil && !o.ended {
		err = o.follow(ctx, "ReattachExecute", &pb.ReattachRequest{
			Session: c.session, User: c.user, ServerSession: c.serverSession, Operation: o.id, LastResponse: o.lastResponse,
		}, visit)
	}
	return err
}

// follow reads one stream of responses.
func (o *operation) follow(ctx context.Context, method string, request proto.Message, visit func(*pb.ExecuteResponse) error) error {
	streaming, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := o.conn.NewStream(streaming, &grpc.StreamDesc{ServerStreams: true}, service+method)
	if err == nil {
		err = stream.SendMsg(request)
	}
	if err != nil && !errors.Is(err, io.EOF) { // After io.EOF, RecvMsg has the reason.
		return o.describe(ctx, err)
	}
	for !o.ended {
		response := &pb.ExecuteResponse{}
		if err := stream.RecvMsg(response); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			o.ended = ctx.Err() == nil
			return o.describe(ctx, err)
		}
		o.lastResponse, o.ended = &response.Id, response.Complete != nil
		if err := visit(response); err != nil {
			return err
		}
	}
	return nil
}

// release stops the plan if it still runs, and frees the responses that the server keeps for it. It has nobody to
// report to, and a server that it cannot reach gives up on the operation by itself.
func (o *operation) release() {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	// Before its first response, the server may not have heard of the operation yet.
	for wait := 20 * time.Millisecond; !o.ended && o.lastResponse == nil && wait < time.Second; wait *= 2 {
		response := &pb.InterruptResponse{}
		request := &pb.InterruptRequest{Session: o.session, User: o.user, Scope: pb.InterruptRequest_OPERATION, Operation: o.id}
		if err := o.call(ctx, "Interrupt", request, response); err != nil || len(response.Interrupted) > 0 {
			break
		}
		time.Sleep(wait)
	}
	_ = o.call(ctx, "ReleaseExecute", &pb.ReleaseRequest{Session: o.session, User: o.user, Operation: o.id, All: &pb.Empty{}}, &pb.Empty{})
}

// Run runs a command that has no result.
func (c *Client) Run(ctx context.Context, command *pb.Command) error {
	return c.Execute(ctx, &pb.Plan{Command: command}, func(*pb.ExecuteResponse) error { return nil })
}

// Statement runs SQL and returns the relation of its result. A query does not run, and is its own result.
func (c *Client) Statement(ctx context.Context, sql *pb.Relation) (result *pb.Relation, err error) {
	err = c.Execute(ctx, &pb.Plan{Command: &pb.Command{Statement: &pb.Statement{Input: sql}}}, func(response *pb.ExecuteResponse) error {
		if response.StatementResult != nil {
			result = response.StatementResult.Relation
		}
		return nil
	})
	if err == nil && result == nil {
		err = sqlerr.New(Failed, "The server gave no result for the statement.")
	}
	return result, err
}
