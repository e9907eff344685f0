package refresh

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/sync/errgroup"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/catalog"
)

const (
	regionsAtOnce = 6
	// The largest pages that EC2 gives.
	typesPerPage     = 100
	offeringsPerPage = 1000
)

// survey asks EC2 about regions.
type survey struct {
	client *ec2.Client
	// ignoreOptIn also asks the regions that the account has not enabled.
	ignoreOptIn bool
	// typesOnly leaves the offerings out.
	typesOnly bool
	leniency  leniency
	// progress is called as each region is done.
	progress func(done, total int)
	// mismatches says where EC2's lists disagreed.
	mismatches []string
}

// snapshot surveys the given regions, or else every enabled one. One failure
// fails the whole, since a missing region would read as types withdrawn.
func (s *survey) snapshot(ctx context.Context, regions []string) (*catalog.Snapshot, error) {
	snapshot := &catalog.Snapshot{
		Types: map[string]catalog.InstanceType{}, Regions: map[string]catalog.Region{}, Offerings: map[string][]string{},
	}
	if len(regions) == 0 {
		existing, enabled, err := s.listRegions(ctx)
		if err != nil {
			return nil, fmt.Errorf("region %s: %w", s.client.Options().Region, err)
		}
		for _, region := range existing {
			snapshot.Regions[region] = catalog.Region{}
		}
		regions = enabled
	}
	answers, err := s.askAll(ctx, regions)
	if err != nil {
		return nil, err
	}
	if !s.typesOnly {
		s.mismatches = mismatchesIn(answers, s.leniency.isReplay)
	}
	if s.mismatches != nil && !s.leniency.allowsMismatch {
		const format = "%s; so a list may be incomplete: try again later, or use --allow-mismatch"
		return nil, fmt.Errorf(format, strings.Join(s.mismatches, "; "))
	}
	for _, a := range answers {
		a.addTo(snapshot)
	}
	return snapshot, nil
}

func (s *survey) listRegions(ctx context.Context) (existing, enabled []string, err error) {
	out, err := s.client.DescribeRegions(ctx, &ec2.DescribeRegionsInput{AllRegions: new(true)})
	if err != nil {
		return nil, nil, callFailed("DescribeRegions", err)
	}
	for _, region := range out.Regions {
		name := aws.ToString(region.RegionName)
		existing = append(existing, name)
		if s.ignoreOptIn || aws.ToString(region.OptInStatus) != "not-opted-in" {
			enabled = insertSorted(enabled, name)
		}
	}
	if enabled == nil || slices.Contains(existing, "") {
		return nil, nil, errors.New("EC2 listed no enabled region, or one with no name")
	}
	return existing, enabled, nil
}

func (s *survey) askAll(ctx context.Context, regions []string) ([]answer, error) {
	answers := make([]answer, len(regions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(regionsAtOnce)
	var mu sync.Mutex
	done := 0
	for i, region := range regions {
		group.Go(func() (err error) {
			answers[i], err = s.ask(ctx, region)
			if err != nil {
				return fmt.Errorf("region %s: %w", region, err)
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			s.progress(done, len(regions))
			return nil
		})
	}
	err := group.Wait()
	return answers, err
}

func (s *survey) ask(ctx context.Context, region string) (a answer, err error) {
	a.region = region
	a.types, err = s.listTypes(ctx, region)
	if err != nil {
		return a, err
	}
	if err := a.checkTypes(); err != nil || s.typesOnly {
		return a, err
	}
	a.inRegion, err = s.listOfferings(ctx, region, types.LocationTypeRegion)
	if err != nil {
		return a, err
	}
	a.inZones, err = s.listOfferings(ctx, region, types.LocationTypeAvailabilityZone)
	if err != nil {
		return a, err
	}
	return a, a.checkOfferings(s.leniency.isReplay)
}

func (s *survey) listTypes(ctx context.Context, region string) ([]types.InstanceTypeInfo, error) {
	page := func(token *string) ([]types.InstanceTypeInfo, *string, error) {
		request := &ec2.DescribeInstanceTypesInput{MaxResults: aws.Int32(typesPerPage), NextToken: token}
		out, err := s.client.DescribeInstanceTypes(ctx, request, in(region))
		if err != nil {
			return nil, nil, err
		}
		return out.InstanceTypes, out.NextToken, nil
	}
	key := func(info types.InstanceTypeInfo) string { return string(info.InstanceType) }
	return listing[types.InstanceTypeInfo]{action: "DescribeInstanceTypes", page: page, key: key}.all()
}

func (s *survey) listOfferings(ctx context.Context, region string, kind types.LocationType) ([]types.InstanceTypeOffering, error) {
	page := func(token *string) ([]types.InstanceTypeOffering, *string, error) {
		request := &ec2.DescribeInstanceTypeOfferingsInput{LocationType: kind, MaxResults: aws.Int32(offeringsPerPage), NextToken: token}
		out, err := s.client.DescribeInstanceTypeOfferings(ctx, request, in(region))
		if err != nil {
			return nil, nil, err
		}
		return out.InstanceTypeOfferings, out.NextToken, nil
	}
	key := func(o types.InstanceTypeOffering) string {
		return string(o.InstanceType) + " " + aws.ToString(o.Location)
	}
	return listing[types.InstanceTypeOffering]{action: "DescribeInstanceTypeOfferings", page: page, key: key}.all()
}

func in(region string) func(*ec2.Options) {
	return func(o *ec2.Options) { o.Region = region }
}
