package gorm_test

import (
	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

type Note struct {
	ID   sqltype.ID
	Text string
	Seen sqltype.ID // the key as BeforeCreate saw it
}

func (n *Note) BeforeCreate(*gorm.DB) error {
	n.Seen = n.ID
	return nil
}

type Company struct {
	ID   sqltype.ID
	Name string `gorm:"size:50;uniqueIndex"`
}

type User struct {
	gormplugin.Model
	Email     string `gorm:"size:50;uniqueIndex"`
	Name      string
	CompanyID *sqltype.ID
	Company   *Company
	ManagerID sqltype.NullID
	Manager   *User
	Card      *Card
	Posts     []Post
	Photos    []Photo `gorm:"polymorphic:Owner"`
}

type Card struct {
	ID     sqltype.ID
	UserID sqltype.ID
}

type Photo struct {
	ID        sqltype.ID
	OwnerID   sqltype.ID
	OwnerType string
}

type Post struct {
	ID     sqltype.ID
	UserID *sqltype.ID
	Title  string
	Tags   []*Tag `gorm:"many2many:post_tags"`
}

type Tag struct {
	ID   sqltype.ID
	Name string `gorm:"size:50;unique"`
}

var blog = []any{&Company{}, &User{}, &Card{}, &Photo{}, &Post{}, &Tag{}}
