package azure

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

// A bucket is a container. It implements [objectstore.Bucket].
type bucket struct {
	container *container.Client
	attempts  int
}

// The fields of a blob's metadata: the write that made it, and the mark of a hierarchical namespace's folders.
const writeIDField, folderField = "glintwrite", "hdi_isfolder"

// explain turns an error of the SDK into one for users, without the URL, which may be signed.
func explain(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	response, ok := errors.AsType[*azcore.ResponseError](err)
	if !ok {
		return err
	}
	text := fmt.Sprintf("Azure answered %d %s", response.StatusCode, response.ErrorCode)
	switch bloberror.Code(response.ErrorCode) {
	case bloberror.BlobAlreadyExists:
		return files.ErrObjectChanged
	case bloberror.ContainerNotFound: // a mistake to report, where a missing key may be none
		return errors.New(text)
	default:
		return objectstore.Refusal(response.StatusCode, text)
	}
}

// valueOf returns what an optional field points to, or the zero value.
func valueOf[T any](field *T) (value T) {
	if field == nil {
		return value
	}
	return *field
}

func metadataField(metadata map[string]*string, name string) string {
	for key, value := range metadata {
		if strings.EqualFold(key, name) {
			return valueOf(value)
		}
	}
	return ""
}

func isFolder(metadata map[string]*string) bool {
	return strings.EqualFold(metadataField(metadata, folderField), "true")
}

// versionOf drops the quotes that a header has and a listing lacks.
func versionOf(etag *azcore.ETag) string { return strings.Trim(string(valueOf(etag)), `"`) }

func conditionOf(write objectstore.Write) *blob.AccessConditions {
	var condition blob.ModifiedAccessConditions
	if write.IfAbsent {
		condition.IfNoneMatch = new(azcore.ETagAny)
	} else if write.IfVersion != "" {
		condition.IfMatch = new(azcore.ETag(`"` + write.IfVersion + `"`))
	}
	return &blob.AccessConditions{ModifiedAccessConditions: &condition}
}

func metadataOf(write objectstore.Write) map[string]*string {
	return map[string]*string{writeIDField: &write.ID}
}

func (b *bucket) Attempts() int { return b.attempts }

func (b *bucket) Head(ctx context.Context, key string) (object files.Object, writeID string, err error) {
	found, err := b.container.NewBlobClient(key).GetProperties(ctx, nil)
	if err != nil {
		return files.Object{}, "", explain(err)
	}
	if isFolder(found.Metadata) {
		return files.Object{}, "", fs.ErrNotExist
	}
	object = files.Object{Name: key, Size: valueOf(found.ContentLength), Version: versionOf(found.ETag), ModTime: valueOf(found.LastModified)}
	return object, metadataField(found.Metadata, writeIDField), nil
}

func (b *bucket) List(ctx context.Context, listing objectstore.Listing) (objects []files.Object, next string, err error) {
	options := container.ListBlobsFlatOptions{Prefix: &listing.Prefix, MaxResults: &listing.PageSize, Include: container.ListBlobsInclude{Metadata: true}}
	if listing.Token != "" {
		options.Marker = &listing.Token
	}
	if listing.Deep {
		page, err := b.container.NewListBlobsFlatPager(&options).NextPage(ctx)
		if err != nil {
			return nil, "", explain(err)
		}
		return describe(valueOf(page.Segment).BlobItems), valueOf(page.NextMarker), nil
	}
	page, err := b.container.NewListBlobsHierarchyPager("/", &container.ListBlobsHierarchyOptions{
		Prefix: options.Prefix, MaxResults: options.MaxResults, Include: options.Include, Marker: options.Marker,
	}).NextPage(ctx)
	if err != nil {
		return nil, "", explain(err)
	}
	segment := valueOf(page.Segment)
	objects = describe(segment.BlobItems)
	for _, folder := range segment.BlobPrefixes {
		objects = append(objects, files.Object{Name: valueOf(folder.Name)})
	}
	return objects, valueOf(page.NextMarker), nil
}

// describe leaves out the blobs that stand for folders, which are known by their contents.
func describe(items []*container.BlobItem) (objects []files.Object) {
	for _, item := range items {
		if isFolder(item.Metadata) {
			continue
		}
		properties := valueOf(item.Properties)
		objects = append(objects, files.Object{
			Name: valueOf(item.Name), Size: valueOf(properties.ContentLength), Version: versionOf(properties.ETag), ModTime: valueOf(properties.LastModified),
		})
	}
	return objects
}

func (b *bucket) Get(ctx context.Context, key, version string, extent files.Extent) (io.ReadCloser, error) {
	answer, err := b.container.NewBlobClient(key).DownloadStream(ctx, &blob.DownloadStreamOptions{
		Range: blob.HTTPRange{Offset: extent.Offset, Count: extent.Size}, AccessConditions: conditionOf(objectstore.Write{IfVersion: version}),
	})
	if err != nil {
		return nil, explain(err)
	}
	if err := objectstore.CheckRange(extent, valueOf(answer.ContentRange), valueOf(answer.ContentLength)); err != nil {
		return nil, errors.Join(err, answer.Body.Close())
	}
	return answer.Body, nil
}

func (b *bucket) Put(ctx context.Context, key string, piece objectstore.Piece, write objectstore.Write) error {
	_, err := b.container.NewBlockBlobClient(key).Upload(ctx, streaming.NopCloser(piece.Reader()), &blockblob.UploadOptions{
		Metadata: metadataOf(write), AccessConditions: conditionOf(write), TransactionalValidation: blob.TransferValidationTypeMD5(piece.MD5),
	})
	return explain(err)
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	_, err := b.container.NewBlobClient(key).Delete(ctx, &blob.DeleteOptions{})
	if bloberror.HasCode(err, bloberror.BlobNotFound) {
		return nil
	}
	return explain(err)
}

// A multipart is a blob's blocks that are not yet committed.
type multipart struct {
	blob *blockblob.Client
	// writeID keeps the blocks apart from another write's.
	writeID string
	// empty has the indexes of pieces without bytes, which Azure takes no block for.
	empty sync.Map
}

func (b *bucket) NewMultipart(_ context.Context, key, writeID string) (objectstore.Multipart, error) {
	return &multipart{blob: b.container.NewBlockBlobClient(key), writeID: writeID}, nil
}

// blockID has one length for every index, as Azure requires.
func (m *multipart) blockID(index int) string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s-%06d", m.writeID, index))
}

func (m *multipart) Put(ctx context.Context, index int, piece objectstore.Piece) error {
	if piece.Size == 0 {
		m.empty.Store(index, true)
		return nil
	}
	options := &blockblob.StageBlockOptions{TransactionalValidation: blob.TransferValidationTypeMD5(piece.MD5)}
	_, err := m.blob.StageBlock(ctx, m.blockID(index), streaming.NopCloser(piece.Reader()), options)
	return explain(err)
}

func (m *multipart) Complete(ctx context.Context, pieces int, write objectstore.Write) error {
	var blocks []string
	for index := range pieces {
		if _, isEmpty := m.empty.Load(index); !isEmpty {
			blocks = append(blocks, m.blockID(index))
		}
	}
	_, err := m.blob.CommitBlockList(ctx, blocks, &blockblob.CommitBlockListOptions{Metadata: metadataOf(write), AccessConditions: conditionOf(write)})
	return explain(err)
}

// Abort has no request to make. Azure itself drops blocks that stay uncommitted for a week.
func (m *multipart) Abort(context.Context) error { return nil }
