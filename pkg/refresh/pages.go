package refresh

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// mostIdlePages is how many pages in a row may bring nothing new. EC2 does send an empty one now and then.
const mostIdlePages = 20

// listing is a paged call to EC2.
type listing[T any] struct {
	action string
	// page takes nil for the first, and gives the next one's token.
	page func(token *string) (items []T, next *string, err error)
	key  func(T) string
}

// all reads every page. The SDK's paginators follow a ring of tokens for ever, or stop there as if the list were whole.
func (l listing[T]) all() ([]T, error) {
	var items []T
	var token *string
	seenTokens := map[string]bool{}
	seenItems := map[string]bool{}
	for idle := 0; idle < mostIdlePages; idle++ {
		page, next, err := l.page(token)
		if err != nil {
			return nil, callFailed(l.action, err)
		}
		for _, item := range page {
			if key := l.key(item); !seenItems[key] {
				seenItems[key] = true
				items = append(items, item)
				idle = 0
			}
		}
		if aws.ToString(next) == "" {
			return items, nil
		}
		if seenTokens[*next] {
			return nil, fmt.Errorf("%s gave one page's token twice, so its list has no end", l.action)
		}
		seenTokens[*next] = true
		token = next
	}
	return nil, fmt.Errorf("%s gave page after page with nothing new, so its list has no end", l.action)
}
