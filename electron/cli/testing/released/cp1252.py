# -*- coding: cp1252 -*-
"café"
#=> 'café'
