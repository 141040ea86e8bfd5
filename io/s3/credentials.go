package s3

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	awscredentials "github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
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

func (id identity) check() error {
	switch {
	case id.assumedRole != "":
		return errors.New("fs.s3a.assumed.role.arn is not supported; name the role in an AWS profile")
	case (id.accessKey == "") != (id.secretKey == ""):
		return errors.New("an S3 access key and its secret key must be given together")
	}
	return nil
}

// renewEarly is how long before they expire that keys are replaced.
const renewEarly = 2 * time.Minute

// loadOptions puts the identity's keys, if it has any, in the place of AWS's chain.
func (id identity) loadOptions() []func(*awsconfig.LoadOptions) error {
	options := []func(*awsconfig.LoadOptions) error{
		awsconfig.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewEarly }),
	}
	if id.accessKey != "" {
		keys := awscredentials.NewStaticCredentialsProvider(id.accessKey, id.secretKey, id.sessionToken)
		options = append(options, awsconfig.WithCredentialsProvider(keys))
	}
	return options
}

// A keyring is a provider of keys that keeps them out of errors.
type keyring struct {
	provider aws.CredentialsProvider
	last     atomic.Pointer[aws.Credentials]
}

func (k *keyring) Retrieve(ctx context.Context) (aws.Credentials, error) {
	keys, err := k.provider.Retrieve(ctx)
	if _, ok := errors.AsType[*processcreds.ProviderError](err); ok { // It may quote what the process printed.
		return aws.Credentials{}, errors.New("the AWS profile's credential_process gave no keys")
	}
	if err != nil {
		return aws.Credentials{}, errors.New("no S3 credentials were found: " + err.Error())
	}
	k.last.Store(&keys)
	return keys, nil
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
