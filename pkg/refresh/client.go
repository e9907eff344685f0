package refresh

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/smithy-go"
)

const (
	// The SDK's three attempts do not outlast EC2's throttling.
	defaultAttempts = 8
	// A request and the pause after it each get a share of the run's time, so that a stall leaves time to ask again.
	requestShare, pauseShare = 5, 20
	longestRequest           = time.Minute
)

// connect uses the SDK's default credential chain. The region that it starts
// from decides the partition.
func connect(ctx context.Context, regions []string, timeout time.Duration) (*ec2.Client, error) {
	impatient := awshttp.NewBuildableClient().WithTimeout(min(timeout/requestShare, longestRequest))
	options := []func(*config.LoadOptions) error{config.WithDefaultRegion("us-east-1"), config.WithHTTPClient(impatient)}
	if len(regions) > 0 {
		options = append(options, config.WithRegion(regions[0]))
	}
	cfg, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, fmt.Errorf("cannot load the AWS configuration: %w", err)
	}
	return ec2.NewFromConfig(cfg, func(o *ec2.Options) {
		o.HTTPClient = wholeReplies{o.HTTPClient}
		o.Retryer = retry.NewStandard(func(r *retry.StandardOptions) {
			r.MaxAttempts = cmp.Or(cfg.RetryMaxAttempts, defaultAttempts)
			r.MaxBackoff = min(timeout/pauseShare, retry.DefaultMaxBackoff)
			r.RateLimiter = ratelimit.None
		})
	}), nil
}

// wholeReplies fails a request whose reply is cut, blank or not EC2's, so that the SDK sends it again.
// By itself the SDK gives up on the first, and takes the others for a last page.
type wholeReplies struct{ aws.HTTPClient }

func (c wholeReplies) Do(request *http.Request) (*http.Response, error) {
	response, err := c.HTTPClient.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, fmt.Errorf("the reply broke off: %w", err)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	if response.StatusCode >= http.StatusMultipleChoices {
		return response, nil
	}
	if err := checkReply(body, awsmiddleware.GetOperationName(request.Context())); err != nil {
		return nil, err
	}
	return response, nil
}

func checkReply(body []byte, action string) error {
	var reply struct {
		XMLName xml.Name
		// These two are named so that Results has only the list.
		RequestID string     `xml:"requestId"`
		NextToken string     `xml:"nextToken"`
		Results   []struct{} `xml:",any"`
	}
	switch err := xml.Unmarshal(body, &reply); {
	case errors.Is(err, io.EOF):
		return errors.New("the reply is blank, or is not XML")
	case err != nil:
		return fmt.Errorf("the reply is incomplete: %w", err)
	case reply.XMLName.Local != action+"Response":
		return fmt.Errorf("the reply is a <%s>, which is not EC2's answer", reply.XMLName.Local)
	case reply.Results == nil:
		return errors.New("the reply has no list, not even an empty one")
	}
	return nil
}

func callFailed(action string, err error) error {
	if apiErr, ok := errors.AsType[smithy.APIError](err); ok && apiErr.ErrorCode() == "UnauthorizedOperation" {
		advice := "allow ec2:" + action + ", or name the regions you may use with --region"
		return fmt.Errorf("the call was denied (UnauthorizedOperation); %s", advice)
	}
	return err
}
