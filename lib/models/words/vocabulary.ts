/** Words that say nothing about which tool is meant. */
export const STOP_WORDS = new Set(
  `a an the and or but if then than so of in on at to for from by with without into onto as is are was were be been being
  am do does did can could would should will shall may might must i me my mine we us our you your it its this that these
  those there here what whats which who whom whose how when where why please pls kindly just also too very some any
  about like want wanna need let lets s t d ll m re ve have has had not no yes e g eg etc using use via now right thanks
  thank hi hello hey tell give know help try up out each such only
  的 地 得 了 着 过 吗 呢 吧 啊 呀 么 哦 嘛 请 请问 麻烦 帮 帮我 帮忙 我 我们 我的 你 您 你好 谢谢 它 这 那 这个 那个 这些 是 在 有 和 与 及 或
  把 将 给 对 从 到 为 向 按 用 使用 调用 里 里面 中 上 下 一 一下 一个 一条 一张 一份 个 条 些 想 要 我想 我要 需要 可以 能 能否 能不能 什么
  是什么 有什么 怎么 怎么样 怎样 如何 咋样 多少 是多少 是谁 告诉 告诉我 知道 都 也 还 就 再 并 其 该 等 进行 指定 根据 现在 成 为我 给我 关于`.split(
    /\s+/,
  ),
);

/**
 * Each line holds words that stand in for one another when looking for a tool. A word may be on several lines.
 * Chinese words are also the dictionary by which Chinese text is split.
 */
export const SYNONYMS = `
get retrieve fetch show view display see obtain return check print look lookup 获取 查看 查询 显示 看 看看 查 查查 取得 返回 得到 展示
list enumerate ls show all 列出 列表 列举 所有 全部 哪些 有哪些 清单
read open load cat view show 读 读取 阅读 打开 加载 读出
create new make add generate start 创建 新建 建立 新增 生成 建 新 做 制作
add append insert attach put 添加 增加 加 加入 加上 追加 插入 新增 记
write save store overwrite 写 写入 保存 存储 存
update edit modify change patch set replace alter 更新 修改 编辑 更改 改 替换 设置 改成
delete remove erase drop forget clear destroy rm discard 删除 删 删掉 移除 清除 去掉 清空 忘记
search find lookup query locate look grep filter 搜索 查找 搜 找 检索 寻找 筛选 查询
move rename mv relocate 移动 重命名 改名 移到 移
copy duplicate clone fork cp 复制 克隆 拷贝
send post publish notify 发送 发 发布 通知 发给
reply respond answer 回复 答复 回答
run execute evaluate exec trigger launch start invoke 运行 执行 触发 启动 开始
stop cancel abort kill terminate 停止 取消 终止
close quit exit shut 关闭 关掉 退出
complete finish done resolve tick 完成 做完 做完了 办完 已完成 搞定
mark flag 标记
toggle switch turn enable disable 切换 开关 开启 启用 禁用
convert transform 转换 转 换算
translate translation 翻译
calculate compute calculator math 计算 算 计算器
sum add plus total addition 求和 和 加 相加 总和 之和 的和
subtract minus difference 减 相减
multiply times product 乘 相乘 乘以
divide quotient 除 相除 除以
count number 数量 计数 统计 数字 数
compare diff difference 比较 对比 差异
echo repeat 回显 重复 复述
compress zip gzip archive 压缩
upload attach 上传
download export dump 下载 导出
wait pause sleep delay 等待 暂停
click tap press hit 点击 单击 按下
type enter input fill 输入 填写 填
select choose pick 选择 选
navigate visit browse go open 访问 跳转 导航 打开
back previous 后退 上一页
hover mouse 悬停 鼠标
drag 拖动 拖拽
merge combine 合并
review approve 审查 评审 审核 批准
draw plot visualize visualise generate render 画 绘制 可视化
remember memory memorize recall note 记住 记忆 记得
book reserve reservation 预订 预约 订
play 播放
file document doc 文件 文档
directory folder dir mkdir 目录 文件夹
path 路径
tree structure hierarchy recursive 树 结构 层级 递归
content text body 内容 文本 文字 正文
info information detail metadata 信息 详情 详细 元数据 资料
size big large bytes dimension resize 大小 尺寸
image picture photo img png jpg media 图片 图像 照片
screenshot capture snapshot 截图 截屏 快照
audio sound music song 音频 声音 音乐 歌曲 歌
video movie 视频 电影
repository repo project 仓库 代码库 项目
issue bug ticket problem 问题 缺陷 工单 议题
pull 拉取
push commit 推送 提交
request 请求
branch 分支
code source function 代码 源码 函数
comment remark 评论 留言 注释
status state 状态
history recent latest past log 历史 最近 最新 记录
log logging console 日志 控制台
error failure exception 错误 报错 异常
user member people person account colleague developer employee 用户 成员 账号 账户 同事 员工
self me myself 自己
profile 简介 档案
team organization org company 团队 组织 公司
message chat msg 消息 聊天 短信
channel room 频道 群
thread conversation 话题 会话
reaction react emoji 表情 点赞
email mail inbox 邮件 邮箱
calendar event meeting schedule appointment 日历 日程 会议 事件
todo task reminder remind chore 待办 待辦 任务 事项 待办事项 提醒
note memo 笔记 备忘 备忘录 便签
time clock timezone 时间 几点 时区
date day 日期
weather forecast temperature rain sunny snow hot cold warm humidity umbrella 天气 天氣 气温 氣溫 温度 预报 下雨 下雪 冷 热 湿度 冷不冷 热不热 几度 多少度
city town 城市
location place position address 位置 地点 地址 定位
coordinate latitude longitude geocode geo 坐标 经纬度
direction route way navigation 路线 路径 导航 怎么走 怎么去
distance far 距离 多远
near nearby around local 附近 周边 周围
drive car 驾车 开车
walk foot 步行 走路
bike bicycle cycle 骑行 自行车 骑车
transit bus subway metro transport train 公交 地铁 火车
elevation altitude height 海拔 高度
place business restaurant shop hotel cafe poi 商家 餐厅 酒店 商店
map 地图
web internet online website site google 网页 网站 网上 互联网 网络
page 页面 网页
browser 浏览器
url link 网址 链接
network http 网络
tab 标签页
form 表单
button element 按钮 元素
dialog alert popup modal 对话框 弹窗
window viewport screen 窗口 屏幕
key keyboard 按键 键盘
javascript js script 脚本
database db sql 数据库
table spreadsheet sheet 表 表格 数据表
row record entry 行 记录 条目
column field 字段 列
schema 表结构
data 数据
chart graph diagram plot 图 图表
pie 饼图 饼状图
bar column 柱状图 条形图
line 折线图 行
scatter 散点图
flow workflow 流程 流程图
knowledge 知识
graph 图谱
entity node 实体 节点
relation relationship link connect 关系 关联
observation fact 观察 事实
environment env 环境
variable 变量
config configuration setting preference 配置 设置
resource 资源
command shell terminal bash 命令 终端
process 进程
permission allow permit access 权限 允许
multiple several many batch bulk 多个 批量
name title 名称 名字 姓名 标题
id identifier 编号 号
role 角色
label tag 标签
price cost quote 价格 多少钱 报价
stock share ticker 股票 股价
currency exchange money 货币 汇率
order purchase 订单
payment pay invoice bill 支付 付款 发票 账单
customer client contact 客户 联系人
product item 商品 产品
flight 航班 机票
news article 新闻 文章
word 词 单词
language 语言
random dice 随机 骰子
progress 进度
percent percentage proportion ratio 百分比 比例 占比
test 测试
deploy deployment release 部署 发版
version 版本
board kanban 看板
card 卡片
workflow automation pipeline 工作流 自动化 流水线
assign assignee delegate 分配 指派
archive 归档
subscribe watch follow 订阅 关注
sort reorder order 排序
property attribute field 属性 字段
definition schema 定义
attachment 附件
template 模板
workspace 工作区
group 分组 群组
report summary summarize 报告 报表 总结 摘要
metric statistic stats analytics 指标 统计 分析
monitor health alert 监控 健康 告警
server host instance machine 服务器 主机 实例
container pod docker 容器
cluster 集群
service 服务
build compile 构建 编译
package dependency library 依赖 软件包
install 安装
restart reboot 重启
backup 备份
restore revert rollback undo 恢复 回滚 撤销
import 导入
sync synchronize 同步
validate verify lint 验证 校验 检查
login signin authenticate 登录 认证
password secret credential 密码 密钥 凭据
share invite 分享 共享 邀请
draft 草稿
index 索引
cache 缓存
queue job 队列 作业
bucket storage 存储桶
refund 退款
balance transaction 余额 交易
inventory stock 库存
shipment delivery parcel 快递 物流
`
  .trim()
  .split('\n')
  .map((line) => line.split(' '));

/** Short forms of two words. */
export const ABBREVIATIONS = new Map([
  ['pr', 'pull request'],
  ['prs', 'pull requests'],
  ['mr', 'merge request'],
  ['mrs', 'merge requests'],
  ['ci', 'status checks'],
  ['ls', 'list directory'],
  ['mkdir', 'create directory'],
]);
