from ..helpers.abstract_classes import ABC as ABC
from ..helpers.abstract_classes import abstractmethod as abstractmethod
