package s3

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

// A bucket implements [objectstore.Bucket].
type bucket struct {
	*client
	name string
}

// writeIDField is the field of an object's metadata that names the write that made it.
const writeIDField = "glint-write"

// unsignedPayload spares hashing a piece once more, since its MD5 sum is signed.
var unsignedPayload = s3.WithAPIOptions(v4.SwapComputePayloadSHA256ForUnsignedPayloadMiddleware)

func versionOf(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

func etagOf(version string) *string {
	if version == "" {
		return nil
	}
	return new(`"` + version + `"`)
}

func conditionsOf(write objectstore.Write) (ifMatch, ifNoneMatch *string) {
	if write.IfAbsent {
		return nil, new("*")
	}
	return etagOf(write.IfVersion), nil
}

func checksumOf(piece objectstore.Piece) *string {
	return new(base64.StdEncoding.EncodeToString(piece.MD5))
}

func (b *bucket) Attempts() int { return b.attempts }

func (b *bucket) Head(ctx context.Context, key string) (object files.Object, writeID string, err error) {
	err = b.call(ctx, func(inRegion option) error {
		head, err := b.api.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key}, inRegion)
		if err == nil {
			object = files.Object{Name: key, Size: aws.ToInt64(head.ContentLength), ModTime: aws.ToTime(head.LastModified), Version: versionOf(head.ETag)}
			writeID = head.Metadata[writeIDField]
		}
		return err
	})
	return object, writeID, err
}

func (b *bucket) List(ctx context.Context, listing objectstore.Listing) (objects []files.Object, next string, err error) {
	input := &s3.ListObjectsV2Input{
		Bucket: &b.name, Prefix: &listing.Prefix, MaxKeys: &listing.PageSize, ContinuationToken: optional(listing.Token),
		EncodingType: types.EncodingTypeUrl, // XML cannot hold every key
	}
	if !listing.Deep {
		input.Delimiter = new("/")
	}
	var page *s3.ListObjectsV2Output
	err = b.call(ctx, func(inRegion option) (err error) {
		page, err = b.api.ListObjectsV2(ctx, input, inRegion)
		return err
	})
	if err != nil {
		return nil, "", err
	}
	for _, o := range page.Contents {
		objects = append(objects, files.Object{Name: aws.ToString(o.Key), Size: aws.ToInt64(o.Size), ModTime: aws.ToTime(o.LastModified), Version: versionOf(o.ETag)})
	}
	for _, folder := range page.CommonPrefixes {
		objects = append(objects, files.Object{Name: aws.ToString(folder.Prefix)})
	}
	if page.EncodingType == types.EncodingTypeUrl {
		for i := range objects {
			if objects[i].Name, err = url.QueryUnescape(objects[i].Name); err != nil {
				return nil, "", err
			}
		}
	}
	if !aws.ToBool(page.IsTruncated) {
		return objects, "", nil
	}
	if next = aws.ToString(page.NextContinuationToken); next == "" {
		return nil, "", errors.New("the server cut a listing short and gave no way to go on")
	}
	return objects, next, nil
}

func (b *bucket) Get(ctx context.Context, key, version string, extent files.Extent) (io.ReadCloser, error) {
	input := &s3.GetObjectInput{Bucket: &b.name, Key: &key, IfMatch: etagOf(version), Range: new(objectstore.RangeHeader(extent))}
	var answer *s3.GetObjectOutput
	err := b.call(ctx, func(inRegion option) (err error) {
		answer, err = b.api.GetObject(ctx, input, inRegion)
		return err
	})
	if err != nil {
		return nil, err
	}
	length := int64(-1)
	if answer.ContentLength != nil {
		length = *answer.ContentLength
	}
	if err := objectstore.CheckRange(extent, aws.ToString(answer.ContentRange), length); err != nil {
		return nil, errors.Join(err, answer.Body.Close())
	}
	return answer.Body, nil
}

func (b *bucket) Put(ctx context.Context, key string, piece objectstore.Piece, write objectstore.Write) error {
	ifMatch, ifNoneMatch := conditionsOf(write)
	return b.call(ctx, func(inRegion option) error {
		_, err := b.api.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &b.name, Key: &key, Body: piece.Reader(), ContentLength: &piece.Size, ContentMD5: checksumOf(piece),
			IfMatch: ifMatch, IfNoneMatch: ifNoneMatch, Metadata: map[string]string{writeIDField: write.ID},
			ServerSideEncryption: b.encryption, SSEKMSKeyId: b.encryptionKey,
		}, inRegion, unsignedPayload)
		return err
	})
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	return b.call(ctx, func(inRegion option) error {
		_, err := b.api.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: &key}, inRegion)
		return err
	})
}

// A multipart is one of S3's multipart uploads.
type multipart struct {
	bucket *bucket
	key    string
	id     *string

	mu    sync.Mutex
	etags map[int]*string // by the pieces' indexes
}

func (b *bucket) NewMultipart(ctx context.Context, key, writeID string) (objectstore.Multipart, error) {
	m := &multipart{bucket: b, key: key, etags: map[int]*string{}}
	err := b.call(ctx, func(inRegion option) error {
		created, err := b.api.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{
			Bucket: &b.name, Key: &key, Metadata: map[string]string{writeIDField: writeID},
			ServerSideEncryption: b.encryption, SSEKMSKeyId: b.encryptionKey,
		}, inRegion)
		if err == nil {
			m.id = created.UploadId
		}
		return err
	})
	return m, err
}

func partNumber(index int) *int32 { return new(int32(index + 1)) }

func (m *multipart) Put(ctx context.Context, index int, piece objectstore.Piece) error {
	b := m.bucket
	return b.call(ctx, func(inRegion option) error {
		part, err := b.api.UploadPart(ctx, &s3.UploadPartInput{
			Bucket: &b.name, Key: &m.key, UploadId: m.id, PartNumber: partNumber(index),
			Body: piece.Reader(), ContentLength: &piece.Size, ContentMD5: checksumOf(piece),
		}, inRegion, unsignedPayload)
		if err != nil {
			return err
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		m.etags[index] = part.ETag
		return nil
	})
}

func (m *multipart) Complete(ctx context.Context, pieces int, write objectstore.Write) error {
	b := m.bucket
	parts := make([]types.CompletedPart, pieces)
	for i := range parts {
		parts[i] = types.CompletedPart{PartNumber: partNumber(i), ETag: m.etags[i]}
	}
	ifMatch, ifNoneMatch := conditionsOf(write)
	return b.call(ctx, func(inRegion option) error {
		_, err := b.api.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
			Bucket: &b.name, Key: &m.key, UploadId: m.id, MultipartUpload: &types.CompletedMultipartUpload{Parts: parts},
			IfMatch: ifMatch, IfNoneMatch: ifNoneMatch,
		}, inRegion)
		return err
	})
}

func (m *multipart) Abort(ctx context.Context) error {
	b := m.bucket
	return b.call(ctx, func(inRegion option) error {
		_, err := b.api.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: &b.name, Key: &m.key, UploadId: m.id}, inRegion)
		return err
	})
}
