package s3

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	awscredentials "github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// An identity is what the settings say about credentials.
type identity struct {
	anonymous                          bool
	accessKey, secretKey, sessionToken string
	assumedRole                        string
}

func identityOf(setting func(name string) string) identity {
	return identity{
		anonymous: strings.HasSuffix(setting("aws.credentials.provider"), "AnonymousAWSCredentialsProvider"),
		accessKey: setting("access.key"), secretKey: setting("secret.key"), sessionToken: setting("session.token"),
		assumedRole: setting("assumed.role.arn"),
	}
}

// renewEarly is how long before they expire that keys are replaced.
const renewEarly = 2 * time.Minute

// load reads AWS's environment variables and files. Its credentials are the identity's, or else those of AWS's chain.
func (id identity) load(ctx context.Context) (aws.Config, error) {
	options := []func(*awsconfig.LoadOptions) error{
		awsconfig.WithDefaultRegion(defaultRegion),
		awsconfig.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewEarly }),
	}
	switch {
	case id.assumedRole != "":
		return aws.Config{}, errors.New("fs.s3a.assumed.role.arn is not supported; name the role in an AWS profile")
	case (id.accessKey == "") != (id.secretKey == ""):
		return aws.Config{}, errors.New("an S3 access key and its secret key must be given together")
	case id.accessKey != "":
		options = append(options, awsconfig.WithCredentialsProvider(awscredentials.NewStaticCredentialsProvider(id.accessKey, id.secretKey, id.sessionToken)))
	}
	loaded, err := awsconfig.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return loaded, errors.New("the AWS profile cannot be used: " + err.Error()) // not wrapped: it is not the data that is missing
	}
	return loaded, nil
}

// endpointOf returns the S3 endpoint that AWS's variables and files name, or "".
func endpointOf(loaded aws.Config) string {
	var ofProfile string
	for _, source := range loaded.ConfigSources {
		if profile, ok := source.(awsconfig.SharedConfig); ok {
			ofProfile = profile.Services.ServiceValues["s3"]["endpoint_url"]
		}
	}
	return cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), ofProfile, aws.ToString(loaded.BaseEndpoint))
}

// A keyring gives the client library the keys of AWS's. It implements credentials.Provider.
type keyring struct {
	provider aws.CredentialsProvider
	last     atomic.Pointer[aws.Credentials]
}

func (k *keyring) IsExpired() bool { return k.last.Load() == nil || k.last.Load().Expired() }

func (k *keyring) Retrieve() (credentials.Value, error) {
	return k.RetrieveWithCredContext(&credentials.CredContext{})
}

func (k *keyring) RetrieveWithCredContext(call *credentials.CredContext) (credentials.Value, error) {
	ctx, cancel := context.WithTimeout(cmp.Or(call.Context, context.Background()), 2*time.Minute)
	defer cancel()
	keys, err := k.provider.Retrieve(ctx)
	if _, ok := errors.AsType[*processcreds.ProviderError](err); ok { // It may quote what the process printed.
		return credentials.Value{}, errors.New("the AWS profile's credential_process gave no keys")
	} else if err != nil {
		return credentials.Value{}, errors.New("no S3 credentials were found: " + err.Error())
	}
	k.last.Store(&keys)
	return credentials.Value{
		AccessKeyID: keys.AccessKeyID, SecretAccessKey: keys.SecretAccessKey, SessionToken: keys.SessionToken, SignerType: credentials.SignatureV4,
	}, nil
}

// redact removes the keys from a server's answer, which may quote the request.
func (k *keyring) redact(text string) string {
	if keys := k.last.Load(); keys != nil {
		for _, secret := range []string{keys.SessionToken, keys.SecretAccessKey, keys.AccessKeyID} {
			if secret != "" {
				text = strings.ReplaceAll(text, secret, "(redacted)")
			}
		}
	}
	return text
}
