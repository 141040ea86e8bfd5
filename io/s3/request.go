package s3

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/glintdf/glint/io/internal/objectstore"
)

// An option changes how one request is made.
type option = func(*s3.Options)

// call makes a request in the bucket's region, which the first one may have to learn. Its error is for users.
func (b *bucket) call(ctx context.Context, request func(inRegion option) error) error {
	region := b.api.Options().Region
	if learnt, ok := b.regions.Load(b.name); ok {
		region = learnt.(string)
	}
	inRegion := func(o *s3.Options) { o.Region = region }
	err := request(inRegion)
	if actual := b.redirection(ctx, err); actual != "" && actual != region {
		region = actual
		b.regions.Store(b.name, region)
		err = request(inRegion)
	}
	return b.explain(err)
}

const regionHeader, writeUnderWay = "X-Amz-Bucket-Region", "ConditionalRequestConflict"

// redirection returns the bucket's region, if an error may mean that the request went to another.
func (b *bucket) redirection(ctx context.Context, err error) string {
	response, ok := errors.AsType[*awshttp.ResponseError](err)
	if !ok || b.fixedRegion {
		return ""
	}
	if status := response.HTTPStatusCode(); status != http.StatusMovedPermanently && status != http.StatusBadRequest {
		return ""
	}
	if region := response.Response.Header.Get(regionHeader); region != "" {
		return region
	}
	// The answer to this request names the region even if it is a refusal.
	found, err := b.api.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &b.name})
	if response, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return response.Response.Header.Get(regionHeader)
	}
	if err != nil || found.BucketRegion == nil {
		return ""
	}
	return *found.BucketRegion
}

// explain turns an error of the SDK into one for users.
func (b *bucket) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	response, answered := errors.AsType[*awshttp.ResponseError](err)
	refusal, refused := errors.AsType[smithy.APIError](err)
	if !answered || !refused {
		failure := &objectstore.RequestError{Text: b.keys.redact(err.Error())}
		if _, garbled := errors.AsType[*smithy.DeserializationError](err); garbled {
			failure.Kind = objectstore.ErrBrokeOff
		} else if errors.Is(err, context.DeadlineExceeded) {
			failure.Kind = context.DeadlineExceeded
		}
		return failure
	}
	text := b.keys.redact(fmt.Sprintf("S3 answered %s: %s", refusal.ErrorCode(), refusal.ErrorMessage()))
	switch refusal.ErrorCode() {
	case writeUnderWay:
		return objectstore.ErrChanged
	case "NoSuchBucket": // a mistake to report, where a missing key may be none
		return &objectstore.RequestError{Text: text}
	default:
		return objectstore.Refusal(response.HTTPStatusCode(), text)
	}
}
