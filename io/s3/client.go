package s3

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go/logging"

	"github.com/glintdf/glint/io/internal/objectstore"
)

// defaultRegion is where AWS's global services are, and what other servers expect.
const defaultRegion = "us-east-1"

// A client is shared by the queries that have its config.
type client struct {
	api           *s3.Client
	keys          *keyring
	attempts      int
	encryption    types.ServerSideEncryption
	encryptionKey *string
	// regions has the region of each bucket that turned out to be in another than the client's.
	regions     sync.Map
	fixedRegion bool
}

var encryptions = map[string]types.ServerSideEncryption{
	"": "", "AES256": types.ServerSideEncryptionAes256, "SSE-KMS": types.ServerSideEncryptionAwsKms,
}

// httpClient is what the SDK copies, and adds AWS_CA_BUNDLE to.
var httpClient = awshttp.NewBuildableClient().WithTransportOptions(objectstore.Tune)

func newClient(ctx context.Context, c config) (*client, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	loaded, regionKnown, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	options := s3.NewFromConfig(loaded).Options()
	options.UsePathStyle = c.pathStyle == "true"
	if endpoint := cmp.Or(c.endpoint, aws.ToString(options.BaseEndpoint)); endpoint != "" {
		u, err := c.endpointURL(endpoint)
		if err != nil {
			return nil, err
		}
		options.BaseEndpoint = new(u.String())
		options.UsePathStyle = c.usesPathStyle(u.Hostname())
	}

	keys := &keyring{provider: loaded.Credentials}
	options.Credentials = aws.AnonymousCredentials{}
	if !c.anonymous {
		options.Credentials = keys
		first, err := keys.Retrieve(ctx)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		// An instance's keys belong to its own partition, which may be GovCloud or China.
		if !regionKnown && options.BaseEndpoint == nil && first.Source == ec2rolecreds.ProviderName {
			instance, err := imds.NewFromConfig(loaded).GetRegion(ctx, nil)
			if err != nil {
				return nil, errors.New("the instance's region is unknown; set AWS_REGION: " + err.Error())
			}
			options.Region = instance.Region
		}
	}
	options.Region = cmp.Or(c.region, options.Region)

	stated, _ := strconv.Atoi(c.attempts)
	attempts := cmp.Or(stated, loaded.RetryMaxAttempts, objectstore.DefaultAttempts)
	options.Retryer = newRetryer(loaded.RetryMode, attempts)
	options.RetryMaxAttempts = attempts
	// Pieces carry an MD5 sum, which every server takes. The newer checksums are AWS's alone.
	options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	options.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired

	made := &client{api: s3.New(options), keys: keys, attempts: attempts, encryption: encryptions[c.encryption], fixedRegion: c.region != ""}
	if made.encryption == types.ServerSideEncryptionAwsKms {
		made.encryptionKey = optional(c.encryptionKey)
	}
	return made, nil
}

// load reads AWS's environment variables and files, and reports whether anything names a region.
func (c config) load(ctx context.Context) (loaded aws.Config, regionKnown bool, err error) {
	options := append(c.loadOptions(),
		awsconfig.WithHTTPClient(httpClient),
		awsconfig.WithLogger(logging.Nop{}),
		awsconfig.WithDefaultRegion(cmp.Or(c.region, defaultRegion)), // also that of the service that gives a role's keys
	)
	if c.fips == "true" {
		options = append(options, awsconfig.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	loaded, err = awsconfig.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return loaded, false, errors.New("the AWS profile cannot be used: " + err.Error()) // not wrapped: it is not the data that is missing
	}
	return loaded, c.region != "" || loaded.Region != defaultRegion, nil
}

func newRetryer(mode aws.RetryMode, attempts int) aws.Retryer {
	standard := func(o *retry.StandardOptions) {
		o.MaxAttempts = attempts
		o.RateLimiter = ratelimit.None // one throttled scan would use up the retries of every query
		// This answer means that another write of the key is under way, which may be an earlier attempt of the same one.
		o.Retryables = append(o.Retryables, retry.RetryableErrorCode{Codes: map[string]struct{}{writeUnderWay: {}}})
		o.Backoff = retry.BackoffDelayerFunc(func(failures int, _ error) (time.Duration, error) { return objectstore.Backoff(failures), nil })
	}
	if mode == aws.RetryModeAdaptive {
		return retry.NewAdaptiveMode(func(o *retry.AdaptiveModeOptions) { o.StandardOptions = append(o.StandardOptions, standard) })
	}
	return retry.NewStandard(standard)
}

// optional returns nil for an empty text, which the SDK would send as an empty header.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
