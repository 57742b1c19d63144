// Package mysqldsn reads a MySQL connection string, as a URL or in the driver's own form.
package mysqldsn

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// IsURL reports whether a DSN is a URL of MySQL's or MariaDB's.
func IsURL(dsn string) bool {
	return strings.HasPrefix(dsn, "mysql://") || strings.HasPrefix(dsn, "mariadb://")
}

// Parse returns a DSN's settings. It gives no reason for a failure, which could quote the password.
func Parse(dsn string) (config *mysql.Config, ok bool) {
	var user *url.Userinfo
	if IsURL(dsn) {
		u, err := url.Parse(dsn)
		if err != nil || PasswordSpills(dsn) {
			return nil, false
		}
		user = u.User
		dsn = fmt.Sprintf("tcp(%s)%s?%s", u.Host, cmp.Or(u.EscapedPath(), "/"), u.RawQuery)
	}
	config, err := mysql.ParseDSN(dsn)
	if err != nil {
		return nil, false
	}
	if user != nil {
		config.User = user.Username()
		config.Passwd, _ = user.Password()
	}
	return config, true
}

// PasswordSpills reports whether an unescaped character may have cut a URL's
// password short, so that the rest would be taken for a host or a database.
func PasswordSpills(dsn string) bool {
	_, rest, _ := strings.Cut(dsn, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	beforeOptions, _, _ := strings.Cut(rest[end:], "=")
	return strings.Count(rest[:end], "@") > 1 || strings.Contains(beforeOptions, "@")
}
