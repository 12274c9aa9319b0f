Slow Embers
- Delay -
active: true
lowMin: 500
lowMax: 500
- Duration -
lowMin: 1000
lowMax: 1000
- Count -
min: 0
max: 200
- Emission -
lowMin: 0
lowMax: 0
highMin: 30
highMax: 30
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Life -
lowMin: 0
lowMax: 0
highMin: 2000
highMax: 2000
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
independent: false
- Life Offset -
active: false
- X Offset -
active: false
- Y Offset -
active: false
- Spawn Shape -
shape: point
- Spawn Width -
lowMin: 0
lowMax: 0
highMin: 0
highMax: 0
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Spawn Height -
lowMin: 0
lowMax: 0
highMin: 0
highMax: 0
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- X Scale -
lowMin: 0
lowMax: 0
highMin: 24
highMax: 24
relative: false
scalingCount: 3
scaling0: 0
scaling1: 1
scaling2: 0
timelineCount: 3
timeline0: 0
timeline1: 0.5
timeline2: 1
- Y Scale -
active: false
- Velocity -
active: true
lowMin: 0
lowMax: 0
highMin: 60
highMax: 60
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Angle -
active: true
lowMin: 0
lowMax: 0
highMin: 30
highMax: 30
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Rotation -
active: false
- Wind -
active: true
lowMin: 0
lowMax: 0
highMin: -10
highMax: -10
relative: false
scalingCount: 1
scaling0: 1
timelineCount: 1
timeline0: 0
- Gravity -
active: true
lowMin: 0
lowMax: 0
highMin: -80
highMax: -80
relative: false
scalingCount: 2
scaling0: 0
scaling1: 1
timelineCount: 2
timeline0: 0
timeline1: 1
- Tint -
colorsCount: 3
colors0: 1
colors1: 0.6
colors2: 0.2
timelineCount: 1
timeline0: 0
- Transparency -
lowMin: 0
lowMax: 0
highMin: 1
highMax: 1
relative: false
scalingCount: 2
scaling0: 1
scaling1: 0
timelineCount: 2
timeline0: 0
timeline1: 1
- Options -
attached: false
continuous: false
aligned: true
additive: true
behind: false
premultipliedAlpha: false
spriteMode: single
- Image Paths -
/home/artist/fx/Dot.png
