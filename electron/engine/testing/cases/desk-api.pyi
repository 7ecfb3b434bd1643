from dataclasses import dataclass, field
from datetime import datetime, date
from decimal import Decimal
from enum import StrEnum
from typing import Literal, NotRequired, TypedDict


class Priority(StrEnum):
    LOW = 'low'
    HIGH = 'high'


@dataclass
class User:
    login: str
    name: str
    email: str


@dataclass
class Comment:
    id: int
    author: User
    body: str
    created_at: datetime


@dataclass
class Ticket:
    number: int
    title: str
    status: Literal['open', 'pending', 'closed']
    priority: Priority
    assignee: User | None
    tags: list[str]
    comments: list[Comment]
    created_at: datetime
    closed_at: datetime | None = None


@dataclass
class TicketSummary:
    number: int
    title: str
    status: str


@dataclass
class Page:
    items: list[TicketSummary]
    total: int
    page: int
    has_more: bool


class Book(TypedDict):
    isbn: str
    title: str
    authorName: str
    year: int
    price: Decimal
    inStock: bool
    published: date
    note: NotRequired[str]


class Line(TypedDict):
    isbn: str
    quantity: int
    price: Decimal


class Sale(TypedDict):
    saleId: str
    lines: list[Line]
    total: Decimal
    status: str
    paidAt: NotRequired[str]


class BookList(TypedDict):
    books: list[Book]
    totalCount: int
    nextPageToken: NotRequired[str]


class Reading(TypedDict):
    city: str
    degrees: float


async def list_tickets(status: Literal['open', 'pending', 'closed', 'all'] = 'all', assignee: str | None = None, tag: str | None = None, page: int = 1, per_page: int = 5) -> Page: ...
async def get_ticket(number: int) -> Ticket:
    """One ticket."""
async def search_tickets(query: str, limit: int = 20) -> list[Ticket]: ...  # fuzzy
async def create_ticket(title: str, priority: Priority = Priority.LOW, tags: list[str] | None = None, assignee: str | None = None) -> Ticket: ...
async def close_ticket(number: int) -> Ticket: ...
async def reopen_ticket(number: int) -> None: ...
async def assign_ticket(number: int, assignee: str | None) -> Ticket: ...
async def add_tag(number: int, tag: str) -> Ticket: ...
async def add_comment(ticket_number: int, body: str) -> Comment: ...
async def list_comments(ticket_number: int) -> list[Comment]: ...
async def get_user(login: str) -> User | None: ...
async def count_tickets(status: str | None = None) -> int: ...
async def delete_ticket(number: int) -> bool: ...
def searchBooks(q: str = '', minYear: int | None = None, maxPrice: Decimal | None = None, inStockOnly: bool = False, pageToken: str | None = None) -> BookList: ...
def getBook(isbn: str) -> Book: ...
def addBook(book: Book) -> None: ...
def updateBook(isbn: str, title: str | None = None, price: Decimal | None = None, note: str | None = None) -> Book: ...
def removeBook(isbn: str) -> None: ...
def listSales(offset: int = 0, limit: int = 10, status: str = '') -> list[Sale]: ...
def createSale(lines: list[Line]) -> str: ...
def paySale(saleId: str) -> Sale: ...
def refundSale(saleId: str, reason: str) -> Sale: ...
def getSaleStatus(saleId: str) -> str: ...
def forecast(city: str, days: int = 3) -> list[Reading]: ...
def send_email(to: str, subject: str) -> None: ...
def delete_user_avatar(login: str) -> None: ...
